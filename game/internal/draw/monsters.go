package draw

import (
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/sound"
)

// bestiary has a row for each kind of monster. No two share a shape or a hue.
var bestiary = [rules.Monsters]species{
	rules.Mossling: {
		palette: [dyes]uint32{coat: 0x9bd14e, cloth: 0x7a1f3d, skin: 0xe3e8a0, trim: 0xf0564a, wood: 0x5f8f36, magic: 0xffe866},
		draw:    drawMossling, strike: look{cue: sound.Snap},
	},
	rules.Tusker: {
		palette: [dyes]uint32{coat: 0xb9794a, cloth: 0x4a2c2a, skin: 0xf0a99a, magic: 0xff4d5e},
		draw:    drawTusker, strike: look{cue: sound.HeavySwing, seconds: 0.4, color: dust, puffs: 6, reach: 70},
	},
	rules.Gloomwing: {
		palette: [dyes]uint32{coat: 0xa88af0, cloth: 0xe85cb0, skin: 0xe6d8ff, magic: 0xffe866},
		draw:    drawGloomwing, strike: look{cue: sound.Whistle},
	},
	rules.Spitter: {
		palette: [dyes]uint32{coat: 0xf0623c, cloth: 0x7a1f3d, skin: 0xffd98a, trim: 0x3a2440, magic: 0xff8f1f},
		draw:    drawSpitter, strike: look{cue: sound.Flame},
	},
	rules.Cairn: {
		palette: [dyes]uint32{coat: 0x9aa3b5, cloth: 0x5d6478, skin: 0xc2c8d4, trim: 0x6c9a52, magic: 0x5cf0e0},
		draw:    drawCairn, strike: slamLook,
	},
	rules.Lurker: {
		palette: [dyes]uint32{coat: 0x3fc9b0, cloth: 0x1f5c6a, steel: 0xe6fbff, wood: 0x6b5a58, magic: 0xff5cc8},
		draw:    drawLurker, strike: look{cue: sound.Swing},
	},
	rules.Stormeye: {
		palette: [dyes]uint32{coat: 0x7f96d8, skin: 0xb9c8f2, trim: 0x2f56e0, magic: 0xffe866},
		draw:    drawStormeye, strike: look{cue: sound.Warning},
	},
}

// limb draws a leg from a hip to a foot that steps. The far ones are darker.
func (f *figure) limb(hip, foot vec, girth float32, d dye, shade float32) {
	f.edged(hip, foot.Add(xy(0, girth*0.7)), girth, girth*0.7, f.shaded(d, shade))
}

var (
	mosslingJaw = []part{
		plate(bright, 10, 17, 14, 26, 18, 17), plate(bright, 19, 17, 24, 27, 27, 17),
		plate(coat, -26, 19, -22, 4, -10, -3, 12, -3, 24, 5, 29, 19), plate(skin, -4, 0, 11, 0, 21, 7, 23, 13, 0, 11).flat(),
	}
	mosslingHead = []part{
		plate(bright, 28, 1, 32, -7, 36, 1), plate(bright, 39, 1, 43, -8, 47, 1),
		rod(skin, 18, 28, 3.5, 16, 40, 3), plate(trim, 1, 37, 6, 46, 16, 50, 26, 47, 32, 39),
		disc(bright, 11, 43, 2).flat(), disc(bright, 22, 44, 2.4).flat(),
		plate(coat, -3, 0, -1, 16, 9, 28, 25, 32, 40, 26, 49, 13, 50, 0),
		disc(wood, 8, 16, 6).flat(), disc(wood, 16, 24, 4.5).flat(), disc(wood, 17, 9, 3).flat(),
		disc(bright, 31, 14, 5.5), disc(bright, 43, 13, 4.2), eye(dark, 33, 13.5, 2.6, 33, 13.5, 2.6), eye(dark, 44.5, 12.5, 2, 44.5, 12.5, 2),
		rod(dark, 25, 22, 1.2, 37, 17.5, 1.6).flat(),
	}
)

// drawMossling draws a ball of moss that is nearly all mouth.
func drawMossling(f *figure, m *monsterPose) {
	body := tilted(12*m.blow-7*m.wind, 11+1.2*wave(f.now, 0.9, 0), 0.12*m.pace*sine(m.stride)+0.2*m.wind-0.25*m.blow)
	head := body.joined(-23, 19, 0.06+0.75*m.wind+0.3*m.reel)
	f.limb(body.at(xy(10, 4)), xy(12, 0).Add(m.step(1)), 6.5, wood, 0.25)
	f.shape(f.costume[cloth], true, body.at(xy(-20, 14)), body.at(xy(20, 14)), head.at(xy(40, 3)), head.at(xy(2, 3)))
	f.parts(body, mosslingJaw)
	f.parts(head, mosslingHead)
	f.limb(body.at(xy(-10, 2)), xy(-10, 0).Add(m.step(0)), 6.5, wood, 0)
}

var (
	tuskerBody = []part{
		rod(cloth, -38, 8, 2, -49, 16, 3.4),
		plate(cloth, -30, 16, -30, 31, -14, 20), plate(cloth, -18, 20, -17, 38, 0, 24), plate(cloth, -5, 24, -2, 41, 13, 24), plate(cloth, 8, 24, 14, 38, 24, 18),
		rod(coat, -21, 0, 20, 6, 2, 26), rod(lining, -22, -11, 6, 4, -14, 7).flat(),
		rod(cloth, -22, 13, 1.6, -25, 3, 0.6).flat(), rod(cloth, -11, 17, 1.8, -14, 4, 0.6).flat(), rod(cloth, 0, 20, 2, -3, 6, 0.6).flat(),
	}
	tuskerHead = []part{
		plate(lining, -6, 11, -10, 28, 6, 16), rod(coat, 2, 0, 17, 22, -7, 9), rod(skin, 28, -4, 4, 27, -12, 4),
		glow(11, 5, 9), eye(magic, 9, 5.5, 2.6, 13, 4, 1.8), rod(dark, 5, 11, 1.2, 17, 6.5, 1.5).flat(),
		plate(bright, 10, -15, 24, -15, 31, -7, 13, -8), plate(bright, 24, -15, 34, -6, 37, 12, 26, -7),
	}
)

// drawTusker draws a boar, which paws the ground with its head down.
func drawTusker(f *figure, m *monsterPose) {
	body := tilted(-6*m.wind, 39+wave(f.now, 0.7, 0)+2*m.pace*sine(2*m.stride), -0.16*m.wind-0.08*m.blow)
	paw := xy(-12*m.wind*wave(f.now, 3.5, 0), 8*m.wind*max(wave(f.now, 3.5, pi/2), 0))
	f.limb(body.at(xy(-18, -12)), xy(-19, 0).Add(m.step(1)), 7, cloth, 0.3)
	f.limb(body.at(xy(16, -14)), xy(21, 0).Add(m.step(0)), 7, cloth, 0.3)
	f.limb(body.at(xy(-28, -10)), xy(-30, 0).Add(m.step(0)), 8, cloth, 0)
	f.limb(body.at(xy(6, -16)), xy(9, 0).Add(m.step(1)).Add(paw), 8, cloth, 0)
	f.parts(body, tuskerBody)
	f.parts(body.joined(19, 0, 0.3*m.reel-0.35*m.wind-0.25*m.blow), tuskerHead)
	if m.blow == 1 && m.pace > 0.5 {
		for i := range 3 {
			from := xy(-44, 18+20*float32(i))
			f.bone(from, from.Sub(xy(50+40*scatter(i, 1), 0)), 2.5, 0.5, dust.Fade(0.6))
		}
	}
}

var (
	gloomwingWing = []part{
		plate(cloth, 0, 0, 22, 12, 52, 2, 34, -7), plate(cloth, 0, 0, 22, 12, 38, -19, 18, -13), plate(cloth, -2, 0, 22, 12, 15, -24, 0, -12),
		rod(lining, 0, 0, 3.2, 22, 12, 2.2), rod(lining, 22, 12, 2.2, 52, 2, 0.8),
	}
	gloomwingBody = []part{
		rod(lining, -4, -12, 2, -9, -23, 1.4), rod(lining, 4, -12, 2, 2, -24, 1.4),
		plate(coat, -10, 10, -11, 31, 1, 16), plate(coat, 5, 16, 15, 30, 15, 8), rod(coat, 2, 6, 14, -2, -7, 10), rod(skin, 2, -7, 5, 0, -10, 4).flat(),
		glow(7, 8, 13), eye(magic, 0, 9, 2.8, 3.5, 7, 1.8), eye(magic, 12.5, 9, 2.2, 10, 7, 1.6),
		rod(dark, 2, 0.5, 1, 12, 0.5, 1).flat(), plate(bright, 2, 1, 6, 1, 4, -5).flat(), plate(bright, 8, 1, 12, 1, 10, -5).flat(),
	}
)

// drawGloomwing draws a bat, which raises its wings and then folds them to dive.
func drawGloomwing(f *figure, m *monsterPose) {
	beat := wave(f.now, wingHertz, 0)
	body := tilted(0, 26-3*beat+6*m.wind, m.blow*m.dive)
	lift := mix(mix(mix(0.15+0.6*beat, 1.05, m.wind), 0.3, m.blow), -0.7, m.reel)
	f.parts(body.joined(6, 2, lift+2*m.blow), gloomwingWing)
	// The other wing is the first in a mirror.
	f.facing = -f.facing
	f.parts(tilted(-body.origin.X, body.origin.Y, -m.blow*m.dive).joined(6, 2, lift), gloomwingWing)
	f.facing = -f.facing
	f.parts(body, gloomwingBody)
}

var (
	spitterBody = []part{
		rod(coat, -10, -2, 8, -30, 2, 4.5), rod(coat, -30, 2, 4.5, -37, 16, 2.2), flame(-37, 21, 4.5),
		plate(trim, -16, 8, -25, 19, -11, 19), plate(trim, -12, 20, -19, 33, -6, 30),
		rod(coat, -2, 4, 17, 2, 36, 9), rod(skin, 6, 1, 8, 7, 26, 3.5).flat(), disc(trim, -9, 8, 2.6).flat(), disc(trim, -5, 19, 2).flat(),
		rod(lining, 7, 18, 3.4, 19, 12, 2.6),
	}
	spitterHead = []part{
		plate(trim, -6, 4, -21, 13, -2, 12), plate(trim, -8, -3, -22, 1, -6, 7), rod(coat, 0, 2, 11, 20, 1, 6),
		disc(skin, 4, 9, 5), eye(dark, 5, 11, 1.4, 5, 7, 1.4), disc(dark, 21, 4, 1).flat(),
	}
	spitterJaw = []part{rod(lining, 0, 0, 6, 19, 0, 3)}
)

// drawSpitter draws a salamander on its hind legs, whose throat swells with fire.
func drawSpitter(f *figure, m *monsterPose) {
	body := tilted(0, 22+wave(f.now, 0.8, 0), 0.28*m.wind-0.3*m.blow+0.06*m.pace*sine(m.stride))
	head := body.joined(3, 48, 0.25*m.wind+0.3*m.blow)
	f.limb(body.at(xy(6, -6)), xy(12, 0).Add(m.step(1)), 6.5, lining, 0.25)
	f.parts(body, spitterBody)
	f.limb(body.at(xy(-6, -6)), xy(-7, 0).Add(m.step(0)), 7.5, lining, 0)
	throat, swell := head.at(xy(8, -10-4*m.wind)), 5+10*m.wind
	f.edged(throat, throat, swell, swell, f.costume[skin].Mix(f.costume[magic], m.wind))
	f.parts(head.joined(1, -4, -0.7*max(m.blow, m.reel)), spitterJaw)
	f.parts(head, spitterHead)
	if m.wind > 0 {
		f.c.Glow(f.at(throat), 44*m.wind, f.costume[magic].Light())
	}
}

var (
	cairnBody = []part{
		plate(cloth, -28, 2, -20, -10, 20, -10, 29, 3, 22, 16, -22, 16),
		plate(coat, -42, 30, -32, 13, 30, 12, 43, 30, 36, 54, 14, 63, -30, 58), plate(lining, -32, 13, 30, 12, 37, 22, -37, 22).flat(),
		plate(trim, -30, 58, 14, 63, 2, 54, -20, 49, -35, 47).flat(), glow(10, 37, 20),
		rod(magic, 10, 47, 1.5, 10, 27, 1.5).flat(), rod(magic, 10, 47, 1.5, 19, 39, 1.5).flat(), rod(magic, 10, 33, 1.5, 19, 39, 1.5).flat(),
	}
	cairnHead = []part{
		plate(lining, -6, 30, -2, 38, 7, 37, 9, 29), plate(coat, -14, 22, -9, 31, 12, 30, 16, 21),
		plate(skin, -22, 6, -14, -2, 18, -2, 26, 8, 19, 22, -16, 23), plate(dark, -3, 15, 23, 14, 24, 7, -2, 7).flat(), glow(12, 11, 15),
		eye(magic, 3, 11, 2, 7, 10.5, 2), eye(magic, 16, 10.5, 2, 19, 11, 1.8),
	}
	cairnArm = []part{
		plate(cloth, 8, -9, 36, -8, 36, 8, 8, 9), plate(skin, -13, -8, -3, -15, 14, -12, 16, 10, 0, 15, -13, 8),
		plate(skin, 32, -12, 46, -19, 66, -15, 71, 2, 63, 17, 42, 18, 32, 9), plate(coat, 56, -17, 66, -15, 71, 2, 63, 17, 55, 17).flat(),
	}
)

// drawCairn draws a stack of stones, which lifts both fists and brings them down.
func drawCairn(f *figure, m *monsterPose) {
	body := tilted(0, 38+6*m.wind-14*m.blow+0.8*wave(f.now, 0.4, 0), 0.16*m.wind-0.3*m.blow)
	swing := 0.16 * m.pace * sine(m.stride)
	arm := func(rest float32) float32 { return rest + (1.5-rest)*m.wind + (-0.5-rest)*m.blow }
	f.parts(body.joined(28, 46, arm(-1.3-swing)), cairnArm)
	f.limb(body.at(xy(14, -6)), xy(18, 0).Add(m.step(1)), 14, cloth, 0.25)
	f.limb(body.at(xy(-14, -6)), xy(-17, 0).Add(m.step(0)), 14, cloth, 0)
	f.parts(body, cairnBody)
	f.parts(body.joined(6, 62, 0.04*wave(f.now, 0.5, 0)), cairnHead)
	f.parts(body.joined(-28, 46, arm(-1.75+swing)-0.3*m.blow), cairnArm)
}

var (
	lurkerMound = []part{
		rod(cloth, -5, 8, 1.4, -7, 19, 1.2), rod(cloth, 6, 8, 1.4, 8, 18, 1.2), eye(magic, -7, 20, 2.2, -7, 20, 2.2), eye(magic, 8, 19, 2.2, 8, 19, 2.2),
		plate(wood, -34, 0, -20, 9, -2, 13, 18, 10, 34, 0), plate(coat, -17, 8, -15, 16, -9, 10).flat(), plate(coat, 14, 9, 20, 15, 21, 7).flat(),
	}
	lurkerBody = []part{
		plate(steel, -34, 6, -42, 20, -24, 12), plate(steel, -22, 11, -25, 27, -11, 13), rod(coat, -28, 0, 9, -8, 1, 14),
		rod(cloth, -25, 8, 1, -25, -8, 1).flat(), rod(cloth, -15, 11, 1.2, -15, -11, 1.2).flat(), rod(coat, 0, 2, 11, 9, 26, 8),
		rod(cloth, 9, 38, 1.4, 3, 52, 1.2), rod(cloth, 17, 38, 1.4, 20, 51, 1.2), plate(steel, 18, 29, 30, 21, 26, 32),
		plate(coat, 1, 36, 8, 43, 24, 41, 29, 33, 16, 25), glow(12, 52, 18), eye(magic, 3, 53, 3.2, 3, 53, 3.2), eye(magic, 20, 52, 3.2, 20, 52, 3.2),
	}
	lurkerClaw = []part{rod(lining, 0, 0, 4, 22, 0, 3), plate(steel, 18, 3, 27, 5, 36, -8, 35, -32, 27, -9)}
)

// drawLurker draws a mantis with two scythes or, while it hides, the mound over it.
func drawLurker(f *figure, m *monsterPose) {
	if m.buried {
		f.parts(tilted(0, 0, 0), lurkerMound)
		return
	}
	body := tilted(8*m.blow-6*m.wind, 25-5*m.wind+wave(f.now, 1.3, 0), 0.25*m.wind-0.35*m.blow)
	claw := 0.1*wave(f.now, 1.1, 0) + 1.5*m.wind + 0.15*m.blow - 0.6*m.reel
	f.parts(body.joined(12, 20, claw+0.45), lurkerClaw)
	for i := range 4 {
		spread := 19*float32(i) - 36
		knee := xy(spread+spread/5, 25).Add(m.step(float32(i)).Mul(0.6))
		f.edged(body.at(xy(spread/2, -4)), knee, 3, 2.6, f.costume[cloth])
		f.edged(knee, xy(spread*1.2+6, 1).Add(m.step(float32(i))), 2.6, 1, f.costume[cloth])
	}
	f.parts(body, lurkerBody)
	f.parts(body.joined(6, 15, claw-0.15), lurkerClaw)
}

var stormeyeCloud = []part{
	disc(lining, -22, -2, 13), disc(lining, 22, -3, 12), disc(coat, -12, 14, 14), disc(coat, 10, 16, 15),
	rod(coat, -16, -9, 12, 15, -9, 12), disc(skin, 8, 22, 6).flat(), disc(skin, -15, 19, 4).flat(), disc(bright, 2, 2, 15),
}

// drawStormeye draws an eye in a thundercloud, which widens and crackles.
func drawStormeye(f *figure, m *monsterPose) {
	body := tilted(0, 30+3*wave(f.now, 0.6, 0), 0)
	charge, flicker := max(m.wind, m.blow), int(f.now*9)
	for strand := range 3 {
		at := body.at(xy(16*float32(strand-1), -18))
		for joint := range 3 {
			next := at.Add(xy(float32(1-joint%2*2)*(3+5*scatter(flicker, strand+3*joint)), -6-7*charge))
			f.bone(at, next, 2.2-0.6*float32(joint), 1.6-0.6*float32(joint), f.costume[magic])
			at = next
		}
	}
	f.parts(body, stormeyeCloud)
	iris := body.at(xy(6-2*charge, 1-4*charge))
	if f.asleep {
		f.bone(body.at(xy(-9, 2)), body.at(xy(13, 2)), 1.5, 1.5, f.costume[dark])
		return
	}
	f.bone(iris, iris, 7.5+2*charge, 7.5+2*charge, f.costume[trim].Mix(f.costume[magic], charge))
	f.bone(iris.Add(xy(0, 3)), iris.Sub(xy(0, 3)), 2.6-charge, 2.6-charge, f.costume[dark])
	f.bone(body.at(xy(-12, 15+3*charge)), body.at(xy(17, 10+5*charge)), 3.5, 3, f.costume[lining])
	f.c.Glow(f.at(iris), 50*charge, f.costume[magic].Fade(0.7).Light())
}
