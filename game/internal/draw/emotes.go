package draw

import (
	"math"

	"github.com/retick/retick/game/internal/paint"
)

// Emote is a face with a few words, which a player shows to the others.
type Emote uint8

// The emotes run from 1 to Emotes.
const (
	NoEmote Emote = 0
	Emotes        = Emote(len(emotes) - 1)
)

type feature uint8

const (
	round   feature = iota // eyes or mouth
	arched                 // happy eyes, or a sad mouth
	smiling                // a mouth, or eyes that are shut
	flat
)

var emotes = [...]struct {
	word, label        string
	left, right, mouth feature
	color              uint32
}{
	{},
	{"hello", "Hello!", round, round, smiling, 0xffd166},
	{"nice", "Nice!", round, flat, smiling, 0x7be495},
	{"wow", "Wow!", round, round, round, 0xffa9d4},
	{"oops", "Oops", flat, flat, arched, 0x9ad7ff},
	{"thanks", "Thanks", smiling, smiling, smiling, 0xffb27a},
	{"gg", "Good game", arched, arched, smiling, 0xcdb4ff},
}

// EmoteOf returns the emote that a word stands for, or NoEmote.
func EmoteOf(word string) Emote {
	for e := Emote(1); e <= Emotes; e++ {
		if e.Word() == word {
			return e
		}
	}
	return NoEmote
}

// Word returns what stands for the emote between machines.
func (e Emote) Word() string { return emotes[e].word }

// Label returns what the emote says.
func (e Emote) Label() string { return emotes[e].label }

var emoteStyle = paint.Style{Font: paint.Bold, Size: 16, Color: paint.Ink}

// Width returns that of the emote's bubble.
func (e Emote) Width(c *paint.Canvas) float32 { return c.TextWidth(e.Label(), emoteStyle) + 46 }

// Draw draws the emote's bubble.
func (e Emote) Draw(c *paint.Canvas, centre paint.Vec) {
	width := e.Width(c)
	left := centre.Sub(xy(width/2, 0))
	c.RoundRect(left.Sub(xy(0, 16)), xy(width, 32), 16, paint.Paper)
	e.Face(c, left.Add(xy(17, 0)), 12)
	c.Text(e.Label(), left.Add(xy(35, 0)), emoteStyle)
}

// Face draws the emote's face alone.
func (e Emote) Face(c *paint.Canvas, centre paint.Vec, radius float32) {
	look, pen := &emotes[e], radius/7
	c.Circle(centre, radius+pen/2, paint.Ink)
	c.Circle(centre, radius-pen/3, paint.RGB(look.color))
	part := func(f feature, x, y, size float32) {
		at, r := centre.Add(xy(x, y).Mul(radius)), size*radius
		switch f {
		case round:
			c.Circle(at, r*0.6, paint.Ink)
		case arched:
			c.Arc(at.Add(xy(0, r*0.7)), r, pen, math.Pi+0.4, math.Pi-0.8, paint.Ink)
		case smiling:
			c.Arc(at.Sub(xy(0, r*0.6)), r, pen, 0.4, math.Pi-0.8, paint.Ink)
		case flat:
			c.Line(at.Sub(xy(r*0.7, 0)), at.Add(xy(r*0.7, 0)), pen, paint.Ink)
		}
	}
	part(look.left, -0.36, -0.24, 0.23)
	part(look.right, 0.36, -0.24, 0.23)
	part(look.mouth, 0, 0.36, 0.44)
}
