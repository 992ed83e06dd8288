package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
)

// outfit is how a character looks. Its lengths are those of a pose, and the
// whole is scaled to the height of the character's Body.
type outfit struct {
	coats   [4]uint32    // for the first of its kind in a match, the second and so on
	palette [dyes]uint32 // from cloth to magic

	arms, legs limbs   // legs of no girth leave it afloat
	breadth    float32 // from the spine to each shoulder
	neck       vec     // the middle of the head, from the hip
	skirt      skirt
	streamer   streamer

	back, trunk, head []part // the first two from the hip
	pad               []part // from the near shoulder, along the arm
	weapon, offhand   []part // from each hand

	tip, bulk float32 // the weapon's length, and how far its end keeps off the ground
	grip      float32 // where along it the other hand goes, or 0 for nowhere
	bow       float32 // half the length of its string, if it has one
	fiery     bool    // its blasts are flames

	stand    pose
	carry    hold                    // at a run
	gestures [rules.Motions]*gesture // those that differ from the usual
}

// limbs are a pair of arms or legs.
type limbs struct {
	upper, lower, end float32 // radii
	dyes              [3]dye
}

// skirt hangs from the belt, a share of the way to the feet.
type skirt struct {
	dye          dye
	share, waist float32
	flare        float32
}

// streamer is the cloth that trails behind a fighter, in its team's colour.
type streamer struct {
	from              vec // from the hip
	link              float32
	root, middle, end float32 // half widths
	weight            float32
}

var outfits = [rules.Characters]*outfit{&kestrel, &bram, &sorrel, &vesper, &marion, &cinder, &juniper, &rime, &colossus, &paleKing}

// poseHeight is the height of a standing pose.
const poseHeight = 104

func sizeOf(hero rules.HeroID) float32 { return length(hero.Table().Body.Max.Y) / poseHeight }

func (o *outfit) magic() paint.Color { return paint.RGB(o.palette[magic]) }

// lonerColors are for the seats of a free-for-all, whose plates tell them apart too.
var lonerColors = [rules.MaxFighters]uint32{0x3fc8ff, 0xff8a3d, 0x7be495, 0xff7ad9, 0xffe14d, 0xa98bff, 0xff5a5a, 0xe8f4f4}

// TeamColor returns the colour of any [rules.Team].
func TeamColor(team int) paint.Color {
	if seat := team - int(rules.FirstLoner); seat >= 0 && seat < len(lonerColors) {
		return paint.RGB(lonerColors[seat])
	}
	return paint.TeamColor(team)
}

// costume returns the colours of one who has so many twins in earlier seats.
func (o *outfit) costume(team, twins int) (k costume) {
	for d, hex := range o.palette {
		k[d] = paint.RGB(hex)
	}
	k[coat], k[livery], k[dark], k[bright] = paint.RGB(o.coats[twins%len(o.coats)]), TeamColor(team), paint.Ink, paint.Paper
	k[lining] = k[coat].Mix(paint.Ink, 0.3)
	return k
}

func (o *outfit) gesture(motion rules.Motion) *gesture {
	if own := o.gestures[motion]; own != nil {
		return own
	}
	return &gestures[motion]
}
