package draw

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim/fixed"
)

const meadow = wilds.CampX + 1000*fixed.One

// outing is a scene, and a view that a test changes between its frames.
type outing struct {
	*Wilds
	wilds.View
	size vec
}

func newOuting() *outing {
	o := &outing{Wilds: NewWilds(nil), size: screen}
	o.Self, o.Count, o.Members = 1, 1000, []world.Member{{ID: 1, Name: "Zoë"}, {ID: 2, Name: "名前\x00\xff", Score: math.MaxInt32, Away: true}}
	o.Hero.Solo, o.Hero.News.Boss.Hero = rules.NewSolo(0, fixed.Vec{X: meadow}), rules.Heroes
	o.Hero.Grounded = true
	return o
}

func (o *outing) after(seconds float64) {
	o.Pos = o.Hero.Pos
	o.advance(&o.View, o.tracked.now+seconds, o.size)
}

func (o *outing) next() { o.after(1.0 / 60) }

func (o *outing) numbers() (shown []floater) {
	return slices.DeleteFunc(slices.Clone(o.tracked.floaters.all[:]), func(t floater) bool { return t.left <= 0 })
}

func mossling(id world.EntityID, x fixed.Num) entity {
	return entity{ID: id, Pos: fixed.Vec{X: x}, Look: wilds.Look{Facing: 1, Health: 255}}
}

// Rows, slots and players are now and then out of range, as a faulty server's might be.
func TestAnyViewDrawsWithoutAllocating(t *testing.T) {
	o, r, empty, dst := newOuting(), rng.New(1), roomyCanvas(), ebiten.NewImage(64, 36)
	o.size = empty.Size()
	byteTo := func(n int) uint8 { return uint8(r.IntN(n)) }
	var monsters, drops, shots int
	for round := range 150 {
		x := wilds.Width / 149 * fixed.Num(round)
		o.Hero.Solo = rules.NewSolo(rules.HeroID(round)%rules.Heroes, fixed.Vec{X: x, Y: fixed.Int(r.Between(0, 1) * 450)})
		o.Hero.Stance, o.Hero.Experience, o.Hero.Temper = rules.Stance(round%7), int32(round*round*5), byteTo(wilds.MaxTemper+1)
		o.Hero.News.Chapter, o.Hero.News.Boss.Phase = wilds.ChapterID(round)%wilds.Chapters, wilds.BossPhase(round%3)
		o.Emotes[2], o.Entities = Emote(round%7), o.Entities[:0]
		for id := range world.EntityID(24) {
			o.Entities = append(o.Entities, entity{ID: id, Pos: o.Hero.Pos.Add(fixed.V(r.Between(-500, 500), r.Between(0, 200))), Look: wilds.Look{
				Kind: wilds.Kind(id % 7), Row: byteTo(11), Player: byteTo(4) * 14, Facing: rules.Side(r.Between(-1, 1)), Flags: wilds.Flags(byteTo(256)),
				Stance: rules.Stance(byteTo(8)), Slot: rules.Slot(byteTo(11)), Since: uint16(r.Between(800, 1050)),
				Health: byteTo(256), Rank: byteTo(7), Hits: byteTo(2), By: byteTo(50), Damage: uint16(r.IntN(1 << 16)),
			}})
		}
		o.Pos = o.Hero.Pos
		o.Draw(dst, &o.View, o.tracked.now+0.1)
		// This stops short of Ebitengine, which allocates when there is no display.
		if n := testing.AllocsPerRun(1, func() {
			o.canvas = empty
			o.next()
			o.tracked.land.enter(&o.canvas, &o.tracked.camera, regionOf(o.tracked.camera.x), 0.5, o.tracked.now).theme.scenery(&o.tracked.land.backdrops[regionOf(o.tracked.camera.x)%2].mapView)
			o.drawForeground()
		}); n > 0 {
			t.Fatalf("round %d allocates %v times", round, n)
		}
		o.canvas = empty
		monsters, drops, shots = monsters+len(o.tracked.monsters), drops+len(o.tracked.drops), shots+len(o.tracked.shots)
	}
	if min(monsters, drops, shots) < 50 {
		t.Errorf("only %d monsters, %d drops and %d shots were drawn", monsters, drops, shots)
	}
}

// A frame's triangles, but for the scenery, with a full line in one place, among 30 monsters of 120 in sight.
func BenchmarkCrowd(b *testing.B) {
	o := newOuting()
	for id := range world.EntityID(120) {
		e := mossling(id, meadow+fixed.Int(int32(id)*100/3-2000))
		e.Look.Row, e.Look.Flags = uint8(id)%uint8(rules.Monsters), wilds.Hunting
		o.Entities = append(o.Entities, e)
	}
	for id := uint8(2); id <= world.MaxPlayers; id++ {
		e := mossling(200+world.EntityID(id), meadow+fixed.Int(20*int32(id)-400))
		e.Look.Kind, e.Look.Row, e.Look.Player = wilds.KindHero, id%uint8(rules.Heroes), id
		o.Entities = append(o.Entities, e)
	}
	o.Pos = o.Hero.Pos
	for dst := ebiten.NewImage(1280, 720); o.tracked.now < 1; { // until all have appeared, and the buffers have grown
		o.Draw(dst, &o.View, o.tracked.now+0.25)
	}
	empty := o.canvas
	b.ReportAllocs()
	for b.Loop() {
		o.canvas = empty
		o.next()
		o.drawForeground()
	}
}

func TestOnlyWhatIsOnScreenIsDrawn(t *testing.T) {
	o := newOuting()
	for id := range world.EntityID(400) {
		o.Entities = append(o.Entities, mossling(id, meadow+fixed.Int(10*int32(id)-2000)))
	}
	o.next()
	from, to := o.tracked.camera.visible(1)
	for _, e := range o.Entities {
		x, drawn := length(e.Pos.X), slices.Contains(o.tracked.monsters, &o.tracked.entities[e.ID])
		if x > from.X-60 && x < to.X+60 && !drawn || (x < from.X-300 || x > to.X+300) && drawn {
			t.Errorf("a monster at %v is drawn: %v, with %v to %v on screen", x, drawn, from.X, to.X)
		}
	}
}

func TestEachBlowShowsItsDamageOnce(t *testing.T) {
	o := newOuting()
	o.Entities = []entity{mossling(7, meadow+fixed.Int(80))}
	look := &o.Entities[0].Look
	look.Hits, look.By, look.Damage = 3, 2, 11
	o.next()
	if len(o.numbers()) != 0 {
		t.Errorf("a blow from before the monster came in sight shows as %+v", o.numbers())
	}
	for _, by := range [...]uint8{1, 2} {
		look.Hits, look.By, look.Damage = look.Hits+1, by, 40+uint16(by)
		o.next()
		o.next()
	}
	if n := o.numbers(); len(n) != 2 || n[0].amount != 41 || n[0].color != paint.Gold || n[1].amount != 42 || n[1].color == paint.Gold {
		t.Errorf("the viewer's blow and another's show as %+v", n)
	}
	for range 60 {
		o.next()
	}
	look.Hits++
	o.Hero.Health -= 100
	o.after(30)
	if len(o.numbers()) != 0 {
		t.Errorf("blows that a hidden tab missed show as %+v", o.numbers())
	}
	o.Hero.Health -= 70
	o.next()
	if len(o.numbers()) != 1 || o.numbers()[0].amount != 70 {
		t.Errorf("a loss of 70 health shows as %+v", o.numbers())
	}
}

func TestACorrectionRepeatsNoEffect(t *testing.T) {
	o := newOuting()
	o.next()
	o.Hero.Stance, o.Hero.Slot = rules.Attacking, rules.SlotUltimate
	for _, age := range [...]uint16{1, 4, 2, 3} {
		o.Hero.Age = age
		o.next()
	}
	if o.tracked.sparks.count != 1 {
		t.Errorf("one ultimate started %d effects", o.tracked.sparks.count)
	}
}

func TestTheCameraKeepsTheHeroBelowTheBars(t *testing.T) {
	for _, size := range [...]vec{screen, xy(844, 390), xy(3440, 1440), xy(600, 900)} {
		o, r := newOuting(), rng.New(2)
		o.size = size
		for range 40 {
			o.Hero.Pos = fixed.V(r.Between(0, wilds.Width.Floor()), r.Between(0, 700))
			o.Hero.Vel = fixed.V(r.Between(-8, 8), r.Between(-8, 8))
			for range 40 {
				o.Hero.Pos = o.Hero.Pos.Add(o.Hero.Vel.Mul(2 * fixed.One))
				o.Hero.Pos.X, o.Hero.Pos.Y = o.Hero.Pos.X.Clamp(0, wilds.Width), o.Hero.Pos.Y.Clamp(0, wilds.Height)
				o.next()
				if feet := o.tracked.camera.pixel(place(o.Pos)); feet.X < 0 || feet.X > size.X || feet.Y < 100*hudScale(size) || feet.Y > size.Y {
					t.Fatalf("a hero at %v is at %v of %v", place(o.Pos), feet, size)
				}
			}
		}
	}
}

func TestHeraldsTellWhatHasChanged(t *testing.T) {
	o := newOuting()
	h, news := &o.hud.announcements, &o.Hero.News
	o.Hero.Experience, news.Boss.X = wilds.ExperienceFor(3), wilds.Lairs[1]
	o.next()
	if h.growth.duration != 0 || h.place.duration != 0 || h.story.title[0] != news.Chapter.Table().Title {
		t.Errorf("a newcomer is told %+v", *h)
	}
	for _, c := range []struct {
		change func()
		banner *banner
		want   string
	}{
		{func() { news.Boss.Phase = wilds.BossAnnounced }, &h.boss, "Colossus is coming"},
		{func() { news.Boss.Phase = wilds.BossHere }, &h.boss, "Colossus is here"},
		{func() { news.Boss = wilds.BossNews{Hero: rules.Heroes + 1, Felled: 1} }, &h.boss, "Colossus has fallen"},
		{func() { news.Chapter++ }, &h.story, "Chapter 2 · " + wilds.ChapterID(1).Table().Title},
		{func() { o.Hero.Experience = wilds.ExperienceFor(4) }, &h.growth, "Level 4"},
		{func() { o.Hero.Pos.X += wilds.RegionWidth }, &h.place, wilds.Regions[4].Name},
	} {
		c.change()
		o.next()
		if strings.TrimSpace(strings.Join(c.banner.title[:], " ")) != c.want {
			t.Errorf("the banner says %q, want %q", c.banner.title, c.want)
		}
	}
}

func TestCaptions(t *testing.T) {
	for want, c := range map[string]caption{
		"0": words("").count(-5), "+1007 XP": words("+").count(1007).and(" XP"), "0:09": words("").clock(9), "12:00": words("").clock(720),
	} {
		if got := strings.Join(c.parts[:], ""); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
