package rules

import "github.com/retick/retick/sim/fixed"

// MapID is a row of the table of maps.
type MapID uint8

// Table returns the map's row, which must not be changed.
func (id MapID) Table() *Map { return &maps[id] }

// Map is a place to fight in.
type Map struct {
	Name      string
	Bounds    Box // no fighter's feet and no shot leave it
	Platforms []Platform
	Spawns    [Teams][teamSize]fixed.Vec
}

// Platform is a level surface, which fighters pass through from below.
type Platform struct {
	Left, Right, Top fixed.Num
	Solid            bool // cannot be dropped through
}

func ledge(left, right, top int32) Platform {
	return Platform{Left: fixed.Int(left), Right: fixed.Int(right), Top: fixed.Int(top)}
}

func floor(left, right int32) Platform {
	return Platform{Left: fixed.Int(left), Right: fixed.Int(right), Solid: true}
}

var maps = [...]Map{{
	Name:   "Dusk Shrine",
	Bounds: box(-640, 0, 640, 760),
	Platforms: []Platform{
		floor(-680, 680),
		ledge(-470, -210, 155),
		ledge(210, 470, 155),
		ledge(-130, 130, 295),
	},
	Spawns: [Teams][teamSize]fixed.Vec{
		{fixed.V(-230, 0), fixed.V(-420, 0)},
		{fixed.V(230, 0), fixed.V(420, 0)},
	},
}}
