package rules

import "github.com/retick/retick/sim/fixed"

// MapID is a row of the table of maps.
type MapID uint8

// Maps is the number of maps.
const Maps = MapID(len(maps))

// Table returns the map's row, which must not be changed.
func (id MapID) Table() *Map { return &maps[id] }

// Map is a place to fight in.
type Map struct {
	Key         string // for Options
	Name, About string
	Bounds      Box // no fighter's feet and no shot leave it
	Platforms   []Platform
	Spawn       fixed.Num // the distance of each team's first fighter from the middle
	Hazard      Hazard
}

// Cliff reports whether there is anywhere to fall to. A fighter that reaches the
// bottom of Bounds has fallen.
func (m *Map) Cliff() bool { return m.Bounds.Min.Y < 0 }

// field returns the part of Bounds that is over the floor, which is the first platform.
func (m *Map) field() Box {
	floor := &m.Platforms[0]
	return Box{fixed.Vec{X: max(floor.Left, m.Bounds.Min.X)}, fixed.Vec{X: min(floor.Right, m.Bounds.Max.X), Y: m.Bounds.Max.Y}}
}

// Platform is a level surface. Fighters pass through a ledge from below, and
// can drop through it.
type Platform struct {
	Left, Right, Top fixed.Num
	Solid            bool // it is ground, all the way down
	Slick            bool

	// It swings as far as Travel to either side of its place, once in Period ticks.
	Travel fixed.Vec
	Period uint32
}

// Shift returns how far the platform is from its place at a State.Time.
func (p *Platform) Shift(time uint32) fixed.Vec {
	if p.Period == 0 {
		return fixed.Vec{}
	}
	return p.Travel.Mul(fixed.Angle(time % p.Period << 16 / p.Period).Sin())
}

func ledge(left, right, top int32) Platform {
	return Platform{Left: fixed.Int(left), Right: fixed.Int(right), Top: fixed.Int(top)}
}

func floor(left, right int32) Platform {
	return Platform{Left: fixed.Int(left), Right: fixed.Int(right), Solid: true}
}

func (p Platform) swinging(x, y int32, seconds uint32) Platform {
	p.Travel, p.Period = fixed.V(x, y), seconds*TickRate
	return p
}

func (p Platform) icy() Platform {
	p.Slick = true
	return p
}

var maps = [...]Map{
	{
		Key: "shrine", Name: "Dusk Shrine", About: "Three gates and no surprises",
		Bounds: box(-640, 0, 640, 760), Spawn: 230 * fixed.One,
		Platforms: []Platform{floor(-680, 680), ledge(-470, -210, 155), ledge(210, 470, 155), ledge(-130, 130, 295)},
	},
	{
		Key: "clock", Name: "Clock Tower", About: "The platforms move",
		Bounds: box(-660, 0, 660, 780), Spawn: 230 * fixed.One,
		Platforms: []Platform{
			floor(-700, 700),
			ledge(-610, -420, 215).swinging(0, 115, 7), ledge(420, 610, 215).swinging(0, -115, 7),
			ledge(-110, 110, 160).swinging(260, 0, 9), ledge(-90, 90, 310).swinging(-200, 0, 9),
		},
	},
	{
		Key: "mill", Name: "Windmill Pass", About: "Gusts push fighters and shots",
		Bounds: box(-720, 0, 720, 760), Spawn: 260 * fixed.One,
		Platforms: []Platform{floor(-760, 760), ledge(-190, 190, 150), ledge(-600, -380, 235), ledge(380, 600, 235)},
		Hazard:    Hazard{Calm: 5 * TickRate, Warning: 180, Lasts: 4 * TickRate, Wind: 230 * perSecond},
	},
	{
		Key: "spire", Name: "Storm Spire", About: "Lightning strikes where it is announced",
		Bounds: box(-600, 0, 600, 760), Spawn: 220 * fixed.One,
		Platforms: []Platform{floor(-640, 640), ledge(-540, -320, 150), ledge(320, 540, 150), ledge(-200, 200, 270)},
		Hazard: Hazard{
			Calm: 5 * TickRate, Warning: 170, Lasts: 30, Radius: 70 * fixed.One,
			Hit: Hit{Damage: 120, Stun: 56, Stop: 16, Knock: velocity(360, 560)},
		},
	},
	{
		Key: "lake", Name: "Frozen Lake", About: "The ice is slippery",
		Bounds: box(-700, 0, 700, 760), Spawn: 250 * fixed.One,
		Platforms: []Platform{floor(-740, 740).icy(), ledge(-560, -330, 145), ledge(330, 560, 145), ledge(-150, 150, 165).icy()},
	},
	{
		Key: "cliff", Name: "Eagle Rock", About: "A fall costs 200 health",
		Bounds: box(-860, -420, 860, 760), Spawn: 170 * fixed.One,
		Platforms: []Platform{floor(-460, 460), ledge(-380, -150, 155), ledge(150, 380, 155), ledge(-100, 100, 295)},
	},
}
