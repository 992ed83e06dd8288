package wilds

import (
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim/fixed"
)

const (
	planTicks = 12 // between a bot's looks at the world
	leapTicks = 72

	lootSight = 500 * fixed.One
	bossLevel = 3 // from which a bot answers the boss's call
)

// Bot plays a hero from what its client shows. It hunts the nearest monster, takes
// drops, revives ghosts, guards against some attacks, rests in the camp, and joins the boss's fight.
type Bot struct {
	random  rng.Source
	stage   *rules.Stage
	ticks   int
	buttons rules.Input // held until the next plan
	tap     rules.Input // held for the first half of the time until then
	leap    int         // ticks left of a double jump
	resting bool

	// These are for zone rounds.
	angry  int // plans for which it fights any rival
	health int16
	spot   fixed.Num
}

// NewBot returns a bot. Those of different seeds play differently.
func NewBot(seed uint64) *Bot { return &Bot{random: rng.New(seed)} }

// Input returns what to hold next. Call it once a tick. The view may be nil.
func (b *Bot) Input(view *View) Input {
	if view == nil {
		return Input{}
	}
	if b.stage == nil {
		b.stage = rules.NewStage(NewLand(view.Seed))
	}
	if b.ticks == 0 {
		b.buttons, b.tap = 0, 0
		b.plan(view)
	}
	return Steer(b.press(), view)
}

// press returns this tick's part of the plan.
func (b *Bot) press() rules.Input {
	// The jump is let go for a moment at its top, to be pressed again.
	jump := b.leap > leapTicks/2+4 || b.leap > 4 && b.leap < leapTicks/2
	buttons := b.buttons | when(b.ticks < planTicks/2, b.tap) | when(jump, rules.Jump)
	b.ticks, b.leap = (b.ticks+1)%planTicks, max(b.leap-1, 0)
	return buttons
}

func (b *Bot) plan(view *View) {
	h := &view.Hero
	if h.Round.Phase != NoRound {
		b.contend(view)
		return
	}
	full := h.Hero.Table().Health
	b.resting = h.Health < full/5 || b.resting && h.Health < full
	target, threatened := scan(view)
	switch boss := h.News.Boss; {
	case h.Stance == rules.Out:
	case threatened && b.random.Chance(2, 3):
		b.buttons = rules.Block
	case b.resting && (h.Pos.X-CampX).Abs() < RegionWidth/2:
		b.head(fixed.Vec{X: CampX}.Sub(h.Pos), CampRadius/2)
	case boss.Phase == BossHere && Level(h.Experience) >= bossLevel && (h.Pos.X-boss.X).Abs() > LairRadius && (target == nil || !target.Look.Boss()):
		b.head(fixed.Vec{X: boss.X}.Sub(h.Pos), 0)
	case target == nil:
		b.buttons = toward(h.Facing)
		if h.Pos.X < px(200) || h.Pos.X > Width-px(200) {
			b.buttons = toward(beyond(CampX-h.Pos.X, 0))
		}
	case target.Look.Loot(), target.Look.Ghost():
		b.head(target.Pos.Sub(h.Pos), grabReach/2)
	default:
		b.fight(&h.Solo, target)
	}
}

// scan returns the foe, drop or ghost that is most worth going for, or nil, and whether a
// monster is about to strike.
func scan(view *View) (target *entity, threatened bool) {
	best, body := fixed.Max, view.Hero.Body()
	for i := range view.Entities {
		e := &view.Entities[i]
		far := reachCost(e.Pos.Sub(view.Hero.Pos))
		switch l := e.Look; {
		case l.Loot() && far < lootSight:
			far /= 2
		case l.Ghost() && far < lootSight:
			far /= 4
		case !l.Foe():
			continue
		case l.Boss():
			far /= 4
		case l.Stance == rules.Attacking:
			row := l.Monster()
			area, _ := row.Threat(e.Pos, l.Facing)
			early := row.Windup - l.Age(view.Count)
			threatened = threatened || area.Overlaps(body) && early < 2*planTicks && early > -row.Active
		}
		if far < best {
			best, target = far, e
		}
	}
	return target, threatened
}

// head makes for a place at a gap, and stops some way short of it.
func (b *Bot) head(gap fixed.Vec, short fixed.Num) {
	if gap.Y.Abs() > sameStep {
		short = px(30)
	}
	b.buttons = toward(beyond(gap.X, short)) | when(gap.Y < -sameStep/2, rules.Down)
	if b.leap == 0 && gap.Y > sameStep/2 && gap.X.Abs() < px(200) {
		b.leap = leapTicks
		if gap.Y < px(storey+20) {
			b.leap = leapTicks / 2
		}
	}
}

func (b *Bot) fight(h *rules.Solo, foe *entity) {
	gap, body := foe.Pos.Sub(h.Pos), foe.Look.Body(fixed.Vec{})
	reach := h.Hero.Table().Moves[rules.SlotLight1].Reach.Max.X + body.Max.X
	b.head(gap, reach*3/4)
	if gap.Y > sameStep || gap.Y < -body.Max.Y || InCamp(h.Pos) {
		return
	}
	if offers := b.stage.Offers(h, gap.X); offers != 0 && b.random.Chance(1, 5) {
		b.tap = oneOf(offers, &b.random)
	} else if gap.X.Abs() < reach {
		b.tap = rules.Light
	}
}
