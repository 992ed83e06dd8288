package draw

var stoneFist = []part{
	plate(skin, -6, -8, 6, -11, 13, -6, 13, 7, 6, 11, -6, 8), plate(coat, 7, -10, 13, -6, 13, 7, 7, 10).flat(),
	crack(1, -4, -4, 5, 1), crack(2, 5, 1, 2, 8), glow(3, 0, 10).from(2),
}

var colossus = outfit{
	coats:   [...]uint32{0x9a968e, 0x8a7a6a, 0x6f7c8a, 0xb8ab90},
	palette: [dyes]uint32{cloth: 0x5c5a60, skin: 0xb5b0a4, steel: 0xb5b0a4, trim: 0x6c9a52, wood: 0x5c5a60, magic: 0xff8f1f},
	arms:    limbs{7.5, 9, 0, [...]dye{cloth, coat, coat}},
	legs:    limbs{9, 10.5, 6, [...]dye{cloth, coat, lining}},
	breadth: 12, neck: xy(11, 47),
	skirt:    skirt{livery, 0.3, 12, 1},
	streamer: streamer{xy(-21, 38), 4.5, 2, 3, 2, 420},
	back: []part{
		glow(0, 24, 52).from(1), glow(0, 24, 72).from(2),
		plate(skin, -20, 34, -9, 38, -11, 58, -16, 54, -22, 56), plate(lining, -8, 38, 1, 40, 0, 52, -7, 50),
		flame(-16, 57, 3.5).from(2), flame(-4, 52, 2.6).from(2),
	},
	trunk: []part{
		plate(cloth, -13, -3, 13, -3, 15, 14, -15, 14), plate(coat, -15, 9, 15, 9, 26, 25, 22, 39, -4, 44, -23, 39, -27, 25),
		plate(lining, -15, 9, 15, 9, 20, 16, -20, 16).flat(), plate(trim, -23, 39, -4, 44, 5, 42, -8, 37, -19, 35).flat(),
		disc(dark, 11, 24, 6).flat(), glow(11, 24, 14), badge(11, 24, 3.4), glow(11, 24, 19).from(2),
		crack(1, 16, 27, 21, 34), crack(1, 8, 19, 2, 14), crack(1, 2, 14, 4, 6), crack(1, 6, 27, 0, 33), crack(1, 16, 21, 20, 17),
		crack(2, 0, 33, 2, 42), crack(2, 2, 14, -9, 12), crack(2, 4, 6, -2, 0), crack(2, 0, 33, -9, 29), crack(2, -18, 16, -25, 25),
	},
	head: []part{
		plate(skin, -8, -7, -9, 6, -3, 10, 8, 8, 10, -8), plate(dark, -1, 3, 9, 3, 9.5, -2, -1, -1.5).flat(),
		plate(lining, -4, 6.5, 11.5, 5.5, 11.5, 2.5, -4, 3.5).flat(), glow(5, 0.5, 8),
		eye(magic, 1.2, 0.8, 1.2, 3, 0.4, 1), eye(magic, 8, 0.8, 1.1, 6.6, 0.4, 1),
		crack(1, -3, 9, -5, 1), crack(2, 1, -5, 9, -5),
	},
	pad: []part{
		plate(skin, -10, -7, -3, -12, 8, -10, 10, 8, -2, 12, -10, 7), plate(trim, -10, -7, -3, -12, -5, 2, -10, 7).flat(),
		crack(1, 8, -8, 1, -1), crack(2, 1, -1, 4, 9),
	},
	weapon: stoneFist, offhand: stoneFist, tip: 10, bulk: 8,
	stand: pose{xy(-3, 44), 0.14, xy(15, 0), xy(-17, 0), hold{-1.65, 35, -1.3}, xy(13, -32), 0, 0}, carry: hold{-1.7, 34, -1.3},
}

var paleKing = outfit{
	coats:   [...]uint32{0xd5dbe0, 0x9aa6c0, 0xb9a0b4, 0xa9c0ac},
	palette: [dyes]uint32{cloth: 0x33304f, skin: 0xf2f0df, steel: 0xd9fff0, trim: 0xe8c15a, wood: 0x4a4060, magic: 0x6dffb8},
	arms:    limbs{3.6, 4.6, 2.4, [...]dye{coat, lining, skin}},
	breadth: 3, neck: xy(3, 41),
	skirt:    skirt{coat, 0.74, 6, 6},
	streamer: streamer{xy(-7, 31), 10.5, 3, 8, 0.5, 520},
	back:     []part{glow(0, 20, 44).from(1), plate(cloth, -2, 30, -17, 47, -12, 27), flame(-22, 40, 2.6).from(1), flame(20, 50, 2.6).from(2)},
	trunk: []part{
		plate(coat, -6, 4, 6, 4, 11, 29, 0, 33, -11, 29), plate(cloth, 3, 7, 9, 28, -1, 29).flat(),
		rod(skin, 1.5, 25, 0.6, 7, 24, 0.6).flat(), rod(skin, 2, 21, 0.6, 6, 20, 0.6).flat(),
		plate(livery, 1, 4, 5, 4, 8, -22, 4, -28, 1, -22), rod(trim, -5, 5, 1.4, 5, 5, 1.4),
	},
	head: []part{
		rod(cloth, -2, 0, 8, -4, -5, 6), plate(skin, -4, 5, 7, 5, 8, -2, 6, -9, 1, -9, -4, -2),
		disc(dark, 1.5, 0, 2.1).flat(), disc(dark, 6, 0, 1.6).flat(), glow(3.5, 0, 8),
		eye(magic, 1.6, 0, 0.9, 1.6, 0, 0.9), eye(magic, 6, 0, 0.8, 6, 0, 0.8), rod(dark, 2, -6, 0.4, 6, -6, 0.4).flat(),
		plate(trim, -7, 5, -10, 15, -2, 6), plate(trim, 3, 6, 10, 15, 8, 5), plate(trim, -3, 6, 0, 18, 4, 6), rod(trim, -7, 5, 1.3, 7.5, 5, 1.3),
	},
	pad: []part{plate(cloth, -9, -7, 5, -5, 5, 5, -3, 5)},
	weapon: []part{
		rod(wood, -38, 0, 1.2, 62, 0, 1.5), plate(steel, 55, -19, 61, -21, 53, -35, 41, -44), plate(steel, 54, 2, 63, 3, 64, -9, 61, -21, 55, -20),
		disc(trim, 59, 0, 2.6), glow(58, -18, 26).from(2),
	},
	tip: 62, bulk: 12, grip: -16, fiery: true,
	stand: pose{xy(-1, 53), 0.08, xy(8, 4), xy(-12, 4), hold{-0.75, 29, 1.4}, xy(-14, -24), 0, 0}, carry: hold{-0.8, 27, 1.15},
}
