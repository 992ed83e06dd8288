package wilds

import "github.com/retick/retick/rng"

// zoneStages are how the zone closes. In each it rests, and then closes to a width. Damage is for a second outside it.
var zoneStages = [...]struct {
	rest, closing int64
	width         int32
	damage        int16
}{
	{20 * second, 20 * second, 5200, 40},
	{15 * second, 15 * second, 3000, 60},
	{12 * second, 12 * second, 1600, 90},
	{12 * second, 10 * second, 700, 130},
	{12 * second, 15 * second, 0, 200},
}

// closingZone is the safe ground of one round.
//
// Invariant: to is within from.
type closingZone struct {
	stage    int
	age      int64 // in the stage
	from, to Span
}

func newClosingZone(random *rng.Source) closingZone {
	z := closingZone{from: Field}
	z.aim(random)
	return z
}

func (z *closingZone) aim(random *rng.Source) {
	width := zoneStages[z.stage].width
	left := int32(z.from.Left) + random.Between(0, z.from.width()-width)
	z.to = Span{int16(left), int16(left + width)}
}

func (z *closingZone) advance(ticks int64, random *rng.Source) {
	row := &zoneStages[z.stage]
	z.age = min(z.age+ticks, row.rest+row.closing)
	if z.age == row.rest+row.closing && z.stage+1 < len(zoneStages) {
		z.stage, z.age, z.from = z.stage+1, 0, z.to
		z.aim(random)
	}
}

func (z *closingZone) damage() int16 { return zoneStages[z.stage].damage }

// describe fills in a round's part that is the zone's.
func (z *closingZone) describe(r *Round) {
	row := &zoneStages[z.stage]
	closed, left := max(z.age-row.rest, 0), row.rest-z.age
	if left <= 0 {
		left += row.closing
	}
	between := func(from, to int16) int16 { return from + int16(int64(to-from)*closed/row.closing) }
	r.Zone, r.Next = Span{between(z.from.Left, z.to.Left), between(z.from.Right, z.to.Right)}, z.to
	r.Closing, r.Seconds = z.age >= row.rest, seconds(left)
}

func seconds(ticks int64) uint8 { return uint8((ticks + second - 1) / second) }
