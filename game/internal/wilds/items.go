package wilds

import "github.com/retick/retick/game/internal/rules"

// ItemID is a row of the table of items.
type ItemID uint8

const (
	Tonic ItemID = iota
	Ember
	Waystone
	Plume
	Fang
	Scale
	Items // the number of rows
)

// Table returns the item's row, which must not be changed.
func (id ItemID) Table() *Item { return &items[id] }

// Item is something that a hero carries until it is used or given away. Saves have its Name.
type Item struct {
	Name, Text string
	// Chance is out of 1,000 that a monster leaves it, and BossChance that it lies beside a relic.
	Chance, BossChance int

	// These are what using it does.
	Health, Meter int16
	Home, Revives bool

	Charm
}

// Charm is what an item does while it is carried. A second of its kind adds nothing.
type Charm struct{ Dealt, Spared rules.Percent }

var items = [Items]Item{
	Tonic:    {Name: "Tonic", Text: "Restores 400 health.", Chance: 70, Health: 400},
	Ember:    {Name: "Ember", Text: "Fills your meter.", Chance: 35, Meter: rules.MaxMeter},
	Waystone: {Name: "Waystone", Text: "Takes you to the camp.", Chance: 20, Home: true},
	Plume:    {Name: "Plume", Text: "Revives you, if you are a ghost.", Chance: 10, BossChance: 400, Revives: true},
	Fang:     {Name: "Fang", Text: "While you carry one, you deal 10% more.", Chance: 3, BossChance: 300, Charm: Charm{Dealt: 10}},
	Scale:    {Name: "Scale", Text: "While you carry one, you take 10% less.", Chance: 3, BossChance: 300, Charm: Charm{Spared: 10}},
}

const (
	// MaxStack is the most of one item that a bag holds.
	MaxStack = 99
	itemLife = 60 * second // on the ground
)

// Bag has a count of each item.
type Bag [Items]uint8

// charms returns what the items do together by being carried.
func (b *Bag) charms() (all Charm) {
	for id, count := range b {
		if count > 0 {
			all.Dealt += items[id].Dealt
			all.Spared += items[id].Spared
		}
	}
	return all
}

// Helps reports whether using the item now would do anything for a hero.
func (i *Item) Helps(h *Hero) bool {
	if h.Stance == rules.Out {
		return i.Revives
	}
	return i.Health > 0 && h.Health < h.Hero.Table().Health || i.Meter > 0 && h.Meter < rules.MaxMeter || i.Home && !InCamp(h.Pos)
}
