package sound

// Cue names a sound.
type Cue uint8

// The cues.
const (
	Silence Cue = iota
	Jump
	AirJump
	Land
	Dodge
	Swing
	HeavySwing
	Charge
	Fire
	Hit
	HeavyHit
	Block
	GuardBreak
	KnockOut
	Round
	Fight
	RoundEnd
	Fanfare
	MenuMove
	MenuSelect
	cues
)

var recipes = [cues][]note{
	Jump:       {{length: 0.13, from: 220, to: 480, gain: 0.25}, {timbre: hiss, length: 0.08, from: 900, gain: 0.1}},
	AirJump:    {{length: 0.16, from: 340, to: 760, gain: 0.22}, {timbre: hiss, length: 0.16, from: 1500, to: 3000, gain: 0.1}},
	Land:       {{length: 0.09, from: 130, to: 60, gain: 0.35}, {timbre: hiss, length: 0.07, from: 500, gain: 0.15}},
	Dodge:      {{timbre: hiss, length: 0.26, from: 2600, to: 600, gain: 0.26, swell: 0.04}},
	Swing:      {{timbre: hiss, length: 0.15, from: 1400, to: 4800, gain: 0.28, swell: 0.025}},
	HeavySwing: {{timbre: hiss, length: 0.3, from: 2400, to: 350, gain: 0.42, swell: 0.04}},
	Charge:     {{timbre: bell, length: 0.4, from: 1320, gain: 0.3}, {length: 0.15, from: 440, to: 1320, gain: 0.2}},
	Fire:       {{timbre: brass, length: 0.24, from: 1100, to: 280, gain: 0.3}, {timbre: hiss, length: 0.2, from: 4000, to: 1500, gain: 0.14}},
	Hit:        {{length: 0.15, from: 240, to: 70, gain: 0.9}, {timbre: hiss, length: 0.1, from: 3200, to: 900, gain: 0.6}},
	HeavyHit:   {{length: 0.34, from: 170, to: 38, gain: 1.5}, {timbre: hiss, length: 0.26, from: 2600, to: 300, gain: 0.8}},
	Block:      {{timbre: bell, length: 0.2, from: 740, gain: 0.55}, {timbre: hiss, length: 0.04, from: 5000, gain: 0.35}},
	GuardBreak: {
		{timbre: hiss, length: 0.45, from: 6000, to: 1200, gain: 0.55},
		{timbre: bell, length: 0.3, from: 1480, gain: 0.45},
		{timbre: bell, start: 0.07, length: 0.3, from: 1047, gain: 0.45},
		{timbre: bell, start: 0.14, length: 0.45, from: 698, gain: 0.45},
	},
	KnockOut: {{length: 0.9, from: 140, to: 30, gain: 1.6}, {timbre: hiss, length: 0.8, from: 1800, to: 120, gain: 0.6}},
	Round:    {{length: 0.3, from: 130, to: 70, gain: 1}, {start: 0.22, length: 0.4, from: 130, to: 65, gain: 1}},
	Fight:    {{timbre: bell, length: 1, from: 196, gain: 0.8}, {timbre: brass, length: 0.5, from: 392, gain: 0.35}},
	RoundEnd: {{timbre: bell, length: 1.2, from: 147, gain: 0.7}},
	Fanfare: {
		{timbre: brass, length: 0.25, from: 392, gain: 0.4},
		{timbre: brass, start: 0.13, length: 0.25, from: 523, gain: 0.4},
		{timbre: brass, start: 0.26, length: 0.25, from: 587, gain: 0.4},
		{timbre: brass, start: 0.39, length: 0.8, from: 784, gain: 0.4},
	},
	MenuMove:   {{length: 0.06, from: 660, gain: 0.25}},
	MenuSelect: {{length: 0.09, from: 660, gain: 0.3}, {start: 0.06, length: 0.16, from: 990, gain: 0.3}},
}
