package wilds

import (
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim/fixed"
)

// The map runs from 0 to Width, with Y up from level ground at 0.
const (
	RegionWidth = 4000 * fixed.One
	Width       = fixed.Num(len(Regions)) * RegionWidth
	Height      = 900 * fixed.One

	// Within CampRadius of CampX heroes heal, and nothing hurts them.
	CampX      = 3*RegionWidth + RegionWidth/2
	CampRadius = 300 * fixed.One

	// LairRadius is the open ground to either side of each of the Lairs.
	LairRadius = 600 * fixed.One

	storey = 150 // between ledges: the weakest single jump clears it
)

// Lairs are where the world boss comes, in turn.
var Lairs = [...]fixed.Num{CampX + 3000*fixed.One, CampX - 3000*fixed.One}

// Region is a stretch of the map.
type Region struct {
	Name   string
	Theme  rules.MapID // the match's map that it looks like
	Danger uint8       // from 1; it makes monsters stronger, and worth more
	Icy    bool
	Mix    [rules.Monsters]int // how common each monster is
}

// Regions are the map's regions, from left to right. They must not be changed.
var Regions = [...]Region{
	{Name: "Eagle Heights", Theme: 5, Danger: 6, Mix: [rules.Monsters]int{1, 4, 5, 3, 4, 3, 3}},
	{Name: "Frozen Reach", Theme: 4, Danger: 4, Icy: true, Mix: [rules.Monsters]int{3, 5, 3, 3, 3, 4, 1}},
	{Name: "Clockwork Ruins", Theme: 1, Danger: 2, Mix: [rules.Monsters]int{8, 2, 4, 5, 1, 2, 1}},
	{Name: "Shrine Meadows", Theme: 0, Danger: 1, Mix: [rules.Monsters]int{14, 2, 3, 2, 0, 1, 0}},
	{Name: "Windmill Downs", Theme: 2, Danger: 3, Mix: [rules.Monsters]int{6, 6, 4, 2, 2, 2, 1}},
	{Name: "Storm Barrens", Theme: 3, Danger: 5, Mix: [rules.Monsters]int{2, 2, 4, 4, 3, 2, 5}},
}

// RegionAt returns the index of the region that holds x, or is nearest to it.
func RegionAt(x fixed.Num) int { return int(x.Clamp(0, Width-1) / RegionWidth) }

// InCamp reports whether a place is in the camp.
func InCamp(pos fixed.Vec) bool { return (pos.X - CampX).Abs() <= CampRadius }

// NewLand returns the map of a seed. Its first platforms are the ground of each region,
// and the rest are ledges, which do not move.
func NewLand(seed uint64) *rules.Map {
	land := &rules.Map{Name: "The Wilds", Bounds: rules.Box{Max: fixed.Vec{X: Width, Y: Height}}}
	for i, region := range Regions {
		left := fixed.Num(i) * RegionWidth
		land.Platforms = append(land.Platforms, rules.Platform{Left: left, Right: left + RegionWidth, Solid: true, Slick: region.Icy})
	}
	random := rng.New(seed)
	for x := int32(200); x < Width.Floor()-900; {
		width := random.Between(380, 680)
		if !open(px(x), px(x+width)) {
			x += 60
			continue
		}
		land.Platforms = appendTower(land.Platforms, x, x+width, &random)
		x += width + random.Between(110, 260)
	}
	return land
}

// open reports whether a stretch is clear of the camp and the lairs.
func open(left, right fixed.Num) bool {
	for _, lair := range Lairs {
		if right > lair-LairRadius && left < lair+LairRadius {
			return false
		}
	}
	return right <= CampX-CampRadius || left >= CampX+CampRadius
}

// appendTower stacks ledges between two bounds. Each is over half as wide as the
// tower, so it overlaps the one below, and a jump straight up reaches it.
func appendTower(platforms []rules.Platform, left, right int32, random *rng.Source) []rules.Platform {
	flush := random.Chance(1, 2)
	for level := range random.Between(2, 4) {
		width := (right - left) * random.Between(60, 85) / 100
		from := left
		flush = !flush
		if flush {
			from = right - width
		}
		platforms = append(platforms, rules.Platform{Left: px(from), Right: px(from + width), Top: px((level + 1) * storey)})
	}
	return platforms
}
