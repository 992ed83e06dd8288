package wilds

import "github.com/retick/retick/game/internal/rules"

// DropID is a row of the table of drops.
type DropID uint8

const (
	Coin DropID = iota
	Purse
	Heart
	Relic
	Drops // the number of rows
)

// Table returns the drop's row, which must not be changed.
func (id DropID) Table() *Drop { return &drops[id] }

// Drop is something that the fallen leave, for the first hero to touch it.
type Drop struct {
	Name          string
	Chance        int // out of 100, that a monster leaves it
	Life          int // ticks until it is gone
	Coins         int32
	Health, Meter int16
}

var drops = [Drops]Drop{
	Coin:  {Name: "Coin", Chance: 45, Life: 20 * second, Coins: 3},
	Purse: {Name: "Purse", Chance: 6, Life: 20 * second, Coins: 15},
	Heart: {Name: "Heart", Chance: 18, Life: 20 * second, Health: 180},
	Relic: {Name: "Relic", Life: 60 * second, Coins: 120, Health: 400, Meter: rules.MaxMeter},
}
