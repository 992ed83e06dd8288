package wilds

import (
	"slices"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim/fixed"
)

const (
	waitingTicks, countdownTicks, decidedTicks = 12 * second, 3 * second, 8 * second

	lyingTicks = 2 * second // before a fallen hero's player watches another
	// With only bots left, the zone closes so many times faster.
	botsHurry = 8
)

// zoneRules are one line's zone rounds. They borrow the open world's monsters, drops and blows.
//
// Invariant: from the Countdown on, round has a Standing for each contender, and those with a Place of 0 are all present and alive.
type zoneRules struct {
	open  *Rules
	round Round
	until int64 // the end of a phase other than Fighting
	zone  closingZone

	records    [Contenders + 1]zoneRecord  // by ID
	contenders [2*Contenders + 1]contender // by ID
	bots       [Contenders]zoneBot
	tick       tick // the present one, with the bots
}

// contender is what only the server knows of a hero in one round.
type contender struct {
	struck   [rules.Sources]playerSet
	wounds         // only its latest blow
	struckAt int64 // and when that was
	fellAt   int64
	fellTo   world.PlayerID // if it falls now
}

func newZoneRules(seed uint64, random rng.Source) *zoneRules {
	land := NewField(seed)
	z := &zoneRules{open: &Rules{Tuning: tuning, land: land, stage: rules.NewStage(land), random: random, chapter: &chapters[0]}}
	z.open.fate = z
	z.await(0)
	return z
}

// Join implements world.Rules.
func (z *zoneRules) Join(p *player, options string, saved []byte) error {
	record, hero, err := loadZoneRecord(options, saved)
	if err != nil {
		return err
	}
	z.forget(p.ID) // which may have been another's within this tick
	z.records[p.ID], p.Score = record, record.Wins
	z.spawn(p, hero, z.waitingPlace())
	if z.round.Phase != Waiting {
		p.Hero.Stance, p.Hero.Health, z.contenders[p.ID].fellAt = rules.Out, 0, -lyingTicks
	}
	return nil
}

// Save implements world.Rules.
func (z *zoneRules) Save(p *player) []byte { return z.records[p.ID].save() }

// Act implements world.Rules.
func (z *zoneRules) Act(p *player, t *tick) { z.act(p, z.withBots(t)) }

func (z *zoneRules) act(p *player, t *tick) {
	r := &p.Hero.Round
	if r.turn != 0 {
		r.Watched, r.turn = z.nextWatched(r.Watched, int(r.turn)), 0
	}
	if z.round.Phase != Fighting || r.Watched != 0 {
		return
	}
	z.strikeRivals(p, t)
	z.open.strike(attacker{&p.Hero.Solo, p, p, 100, &z.open.seats[p.ID].struck}, t)
	if z.round.Phase == Fighting {
		z.open.faceAttacks(p, t)
	}
}

// withBots returns a copy of the engine's tick, whose Players go on with the bots.
func (z *zoneRules) withBots(t *tick) *tick {
	heroes := append(z.tick.Players[:0], t.Players...)
	for i := range z.bots {
		if b := &z.bots[i]; b.ID != 0 {
			heroes = append(heroes, &b.player)
		}
	}
	z.tick = *t
	z.tick.Players = heroes
	return &z.tick
}

func (z *zoneRules) find(id world.PlayerID) *player {
	if at := slices.IndexFunc(z.tick.Players, func(p *player) bool { return p.ID == id }); at >= 0 {
		return z.tick.Players[at]
	}
	return nil
}

// Step implements world.Rules.
func (z *zoneRules) Step(t *tick) {
	t = z.withBots(t)
	z.open.now = t.Count
	z.open.attacks[t.Count%attackHistory] = z.open.attacks[t.Count%attackHistory][:0]
	for _, s := range z.round.Standings {
		if s.Player != 0 && z.find(s.Player) == nil {
			z.forget(s.Player)
		}
	}
	z.stepPhase(t)
	if z.round.Phase != Waiting {
		z.stepBots(t)
		z.stepField(t)
	}
	for _, p := range t.Players {
		z.tell(p, t)
	}
}

// players returns the heroes that are not bots.
func (z *zoneRules) players() []*player {
	if at := slices.IndexFunc(z.tick.Players, func(p *player) bool { return p.ID > Contenders }); at >= 0 {
		return z.tick.Players[:at]
	}
	return z.tick.Players
}

func (z *zoneRules) stepPhase(t *tick) {
	r, players := &z.round, z.players()
	switch ready := slices.ContainsFunc(players, func(p *player) bool { return !p.Away }); {
	case r.Phase == Fighting:
		pace := int64(botsHurry)
		if slices.ContainsFunc(players, func(p *player) bool { return p.Hero.Stance != rules.Out }) {
			pace = 1
		}
		z.zone.advance(pace, &z.open.random)
		z.zone.describe(r)
		z.burn(t)
		return
	case r.Phase == Waiting && !ready:
		z.until = t.Count + waitingTicks
	case t.Count < z.until:
	case r.Phase == Waiting:
		z.begin(t)
	case r.Phase == Countdown:
		r.Phase = Fighting
	default:
		z.await(t.Count)
		for _, p := range players {
			z.spawn(p, p.Hero.Hero, z.waitingPlace())
		}
		t.Players = players
	}
	r.Seconds = seconds(z.until - t.Count)
}

func (z *zoneRules) await(now int64) {
	z.round, z.until = Round{Phase: Waiting, Zone: Field, Next: Field}, now+waitingTicks
	clear(z.bots[:])
}

// waitingPlace is in the lair, which is open ground.
func (z *zoneRules) waitingPlace() fixed.Num { return Lairs[0] + px(z.open.random.Between(-300, 300)) }

// spawn makes a hero afresh, since nothing is carried from round to round.
func (z *zoneRules) spawn(p *player, hero rules.HeroID, x fixed.Num) {
	p.Hero = Hero{Solo: rules.NewSolo(hero, fixed.Vec{X: x}), Round: z.round}
	z.open.seats[p.ID], z.contenders[p.ID] = seat{}, contender{}
}

// begin fills the round up with bots, and spreads all over the field in a random order.
func (z *zoneRules) begin(t *tick) {
	random := &z.open.random
	for i := range Contenders - len(t.Players) {
		b := &z.bots[i]
		b.ID, b.Hero.Hero = world.PlayerID(Contenders+1+i), rules.HeroID(random.IntN(int(rules.Heroes)))
		b.mind = Bot{random: rng.New(random.Uint64()), stage: z.open.stage}
		t.Players = append(t.Players, &b.player)
	}
	z.round.Phase, z.until, z.zone = Countdown, t.Count+countdownTicks, newClosingZone(random)
	z.zone.describe(&z.round)
	var starts [Contenders]fixed.Num
	for i := range starts {
		other := random.IntN(i + 1)
		starts[i], starts[other] = starts[other], startOf(i)
	}
	for i, p := range t.Players {
		z.round.Standings[i] = Standing{Player: p.ID, Hero: p.Hero.Hero}
		z.spawn(p, p.Hero.Hero, starts[i])
		if p.ID <= Contenders {
			z.records[p.ID].Rounds++
		}
	}
	z.stock(t.Count)
}

// startOf returns the middle of one of the Contenders equal parts of the field.
func startOf(part int) fixed.Num {
	return px(int32(Field.Left) + Field.width()*int32(2*part+1)/(2*Contenders))
}

// rank ends a contender's round, and the whole round if that leaves one.
func (z *zoneRules) rank(s *Standing, by world.PlayerID) {
	if s.Place != 0 {
		return
	}
	s.Place, s.By = uint8(z.round.Survivors()), by
	if killer := z.round.Standing(by); killer != nil {
		killer.Kills++
	}
	if s.Place > 2 {
		return
	}
	winner := &z.round.Standings[slices.IndexFunc(z.round.Standings[:], func(s Standing) bool { return s.Place == 0 })]
	winner.Place, z.round.Phase, z.until = 1, Decided, z.open.now+decidedTicks
	if winner.Player <= Contenders {
		z.records[winner.Player].Wins++
	}
}

// forget strikes a player who has left from the round, so that a newcomer with its ID inherits nothing.
func (z *zoneRules) forget(id world.PlayerID) {
	if s := z.round.Standing(id); s != nil {
		z.rank(s, ByLeaving)
		s.Player = 0
	}
	for i := range z.round.Standings {
		if s := &z.round.Standings[i]; s.By == id {
			s.By = 0
		}
	}
	for i := range z.contenders {
		if c := &z.contenders[i]; c.by == uint8(id) {
			c.by = 0
		}
	}
}

// nextWatched returns the nearest contender on the scoreboard, in one direction, that has not fallen.
func (z *zoneRules) nextWatched(from world.PlayerID, way int) world.PlayerID {
	all := z.round.Standings[:]
	at := slices.IndexFunc(all, func(s Standing) bool { return s.Player == from })
	for range all {
		at = (at + way + 2*len(all)) % len(all)
		if all[at].Place <= 1 && all[at].Player != 0 {
			return all[at].Player
		}
	}
	return NoOne
}

// gone reports whether a hero has fallen, and lain for long enough.
func (z *zoneRules) gone(p *player, now int64) bool {
	return p.Hero.Stance == rules.Out && now >= z.contenders[p.ID].fellAt+lyingTicks
}

// tell brings a player up to date, and shows its hero to the others. One who watches is put where the watched
// hero is, and so is sent just what that one is.
func (z *zoneRules) tell(p *player, t *tick) {
	h, c, watched := &p.Hero, &z.contenders[p.ID], p.Hero.Round.Watched
	h.Round, h.Bag = z.round, z.open.seats[p.ID].belongings.bag
	if p.ID <= Contenders {
		p.Score = z.records[p.ID].Wins
	}
	if !z.gone(p, t.Count) {
		look := c.look(h)
		look.Player, look.Flags = uint8(p.ID), when(z.round.Phase != Waiting, Hunting)
		z.open.seats[p.ID].figure.show(t, figureID(p.ID), &h.Solo, look)
		return
	}
	if watched == 0 {
		watched = c.fellTo
	}
	other := z.find(watched)
	if other == nil || z.gone(other, t.Count) {
		watched = z.nextWatched(watched, 1)
		other = z.find(watched)
	}
	h.Round.Watched = watched
	h.Shots = [rules.MaxShots]rules.Shot{}
	if other != nil {
		h.Pos = other.Hero.Pos
	}
}

func (c *contender) look(h *Hero) Look {
	c.health, c.full = int32(h.Health), int32(h.Hero.Table().Health)
	return c.wounds.look()
}
