package draw

import (
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/sound"
	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/netplay/world"
)

// tracker follows the open world from view to view. The server sends no effects, so it finds
// them in how each view differs from the last.
//
// Invariant: an entry of heroes or entities is current only if its seen is frame.
type tracker struct {
	view   *wilds.View
	own    wilds.Hero // as of the last view
	camera camera
	land   terrain
	now    float64
	dt     float32
	frame  uint32 // counts the views, and skips one at a cut

	heroes   [wilds.Fighters + 1]trackedHero
	entities [world.MaxEntities]trackedEntity
	nobody   actor // owns the shots whose owner is out of sight
	sparks   sparks
	floaters floaters

	// These hold what is on screen.
	monsters, drops []*trackedEntity
	shots           []missile
}

// advance brings all that is remembered up to a view. It reports a cut, across which nothing is animated.
func (t *tracker) advance(view *wilds.View, now float64, size vec, shake float32) (cut bool) {
	// After a leap in time, such as a hidden tab's, what has changed is old news.
	cut = t.frame == 0 || now-t.now > 1
	dt := float32(min(max(now-t.now, 0), 0.25))
	t.frame++
	if cut {
		t.frame++
	}
	t.view, t.now, t.dt = view, now, dt
	t.land.lay(view)
	feet, vel := followed(view)
	t.camera.roam(feet, vel, rectOf(t.land.stage.Bounds), size, dt, cut)
	t.sparks.from, t.sparks.to = t.camera.visible(1)
	t.camera.shake(t.sparks.age(dt)*shake, now)
	t.floaters.age(dt)

	t.monsters, t.drops, t.shots = t.monsters[:0], t.drops[:0], t.shots[:0]
	if view.Hero.Round.Watched == 0 {
		t.watchOwn(dt, cut)
	}
	// Heroes come first, since their shots and balls refer to them.
	for i := range view.Entities {
		if e := &view.Entities[i]; e.Look.Kind == wilds.KindHero && t.drawable(e) {
			t.watchHero(e, dt)
		}
	}
	for i := range view.Entities {
		if e := &view.Entities[i]; t.drawable(e) {
			t.watch(e, dt)
		}
	}
	t.own = view.Hero
	return cut
}

// followed returns the place and the velocity of the viewer's hero, or of the one that it watches.
func followed(view *wilds.View) (feet, vel vec) {
	for i := range view.Entities {
		if e := &view.Entities[i]; e.Look.Rival() && world.PlayerID(e.Look.Player) == view.Hero.Round.Watched {
			return place(e.Pos), place(e.Vel)
		}
	}
	return place(view.Pos), place(view.Hero.Vel)
}

// first reports whether this is the first view.
func (t *tracker) first() bool { return t.frame == 2 }

// drawable reports whether an entity names only rows that the tables have.
func (t *tracker) drawable(e *entity) bool {
	switch l := e.Look; l.Kind {
	case wilds.KindMonster, wilds.KindBolt:
		return rules.MonsterID(l.Row) < rules.Monsters
	case wilds.KindDrop:
		return wilds.DropID(l.Row) < wilds.Drops
	case wilds.KindItem:
		return wilds.ItemID(l.Row) < wilds.Items
	case wilds.KindHero, wilds.KindShot, wilds.KindBall:
		return rules.HeroID(l.Row) < rules.Characters && l.Slot < rules.Slots && l.Player <= wilds.Fighters && world.PlayerID(l.Player) != t.view.Self
	}
	return false
}

// roam follows a hero across the wilds, and looks a little ahead of it.
func (cam *camera) roam(feet, vel vec, land rect, size vec, dt float32, cut bool) {
	const (
		level = 170 // the height to which a hero jumps before the camera climbs
		leash = 260 // the farthest that it strays from the middle
	)
	cam.size, cam.width, cam.above = size, 900, 540
	half := min(size.X/cam.scale(), land.size().X) / 2
	x := min(max(feet.X+vel.X*rules.TickRate/3, land.left+half-pastWall), land.right-half+pastWall)
	rise := max(-feet.Y-level, 0)
	if cut || abs(x-cam.x) > 1000 {
		cam.x, cam.rise = x, rise
	}
	cam.x = min(max(mix(cam.x, x, closing(4, dt)), x-leash), x+leash)
	cam.rise = min(max(mix(cam.rise, rise, closing(6, dt)), rise-level), rise+level)
}

// heroesOnScreen yields the players and the boss that show, the viewer last.
func (t *tracker) heroesOnScreen(yield func(world.PlayerID, *trackedHero) bool) {
	for i := range t.heroes {
		id := world.PlayerID((int(t.view.Self) + 1 + i) % len(t.heroes))
		if h := &t.heroes[id]; h.seen == t.frame && t.sparks.near(h.pos, 420) && !yield(id, h) {
			return
		}
	}
}

// member returns the player with an ID, or a blank one.
func (t *tracker) member(id world.PlayerID) world.Member {
	for _, m := range t.view.Members {
		if m.ID == id {
			return m
		}
	}
	return world.Member{Name: t.botName(id)}
}

func (t *tracker) botName(id world.PlayerID) string {
	if t.view.Hero.Round.Phase == wilds.NoRound {
		return ""
	}
	return wilds.BotName(id)
}

// trackedEntity is an entity as it was last shown, with the memory that animation needs.
type trackedEntity struct {
	entity
	seen    uint32 // the latest frame that had it
	age     int    // Look.Age
	waiting bool   // it is a shot that is only announced

	floor    float32
	stride   float32
	pace     float32 // from 0 at rest to 1 at a walk
	hurt     float32 // 1 on a blow, then fading
	wound    float32 // the health that its bar still shows, as a share
	presence float32 // from 0 as it appears to 1
}

func (b *trackedEntity) health() float32 { return float32(b.Look.Health) / 255 }

// watch follows an entity, and lists it if it is on screen.
func (t *tracker) watch(e *entity, dt float32) {
	b := &t.entities[e.ID]
	if b.seen != t.frame-1 || b.Look.Kind != e.Look.Kind || b.Look.Row != e.Look.Row || b.Look.Stance == rules.Out && e.Look.Stance != rules.Out {
		*b = trackedEntity{entity: *e, age: e.Look.Age(t.view.Count)}
	}
	was := *b
	b.entity, b.seen, b.age = *e, t.frame, e.Look.Age(t.view.Count)
	b.presence = min(b.presence+4*dt, 1)
	shows := t.sparks.near(place(e.Pos), 200)
	switch e.Look.Kind {
	case wilds.KindMonster:
		b.animate(dt)
		if t.sparks.near(place(e.Pos), 460) && (shows || e.Look.Stance == rules.Attacking) { // whose warning reaches far
			b.floor = t.land.below(e.Pos)
			t.monsters = append(t.monsters, b)
			t.noticeBlow(b, &was)
			t.noticeMonster(b, &was)
		}
	case wilds.KindHero:
		t.noticeBlow(b, &was)
	case wilds.KindDrop, wilds.KindItem:
		if shows {
			t.drops = append(t.drops, b)
		}
	case wilds.KindBolt:
		t.addBolt(b)
	case wilds.KindShot:
		shot := e.Look.Shot(e.Pos, e.Vel, t.view.Count)
		owner, _ := t.ownerOf(e)
		b.waiting = shot.Wait > 0
		t.addShot(shot, owner, place(e.Pos), int(e.ID), was.waiting && !b.waiting, heard)
	case wilds.KindBall:
		if owner, inSight := t.ownerOf(e); inSight {
			owner.followBall(place(e.Pos), dt)
		}
	}
}

func (b *trackedEntity) animate(dt float32) {
	speed := abs(length(b.Vel.X)) * rules.TickRate
	b.stride = 2 * pi * fract((b.stride+min(speed, 300)*dt/11)/(2*pi))
	b.pace = mix(b.pace, progress(speed, 0, 30), closing(14, dt))
	b.hurt, b.wound = max(b.hurt-5*dt, 0), max(b.wound-0.6*dt, b.health())
}

// noticeBlow marks a hit on a monster or the boss. The viewer's own stand out.
func (t *tracker) noticeBlow(b, was *trackedEntity) {
	if b.Look.Hits == was.Look.Hits {
		return
	}
	body, damage := rectOf(b.Look.Body(b.Pos)), int(b.Look.Damage)
	chest := body.at(0.5, 0).Sub(xy(0, min(body.size().Y*0.55, 80)))
	number, color, reach := floater{at: chest.Sub(xy(0, 50)), amount: damage, color: paint.Paper, size: 16}, paint.Paper, heard
	if by := world.PlayerID(b.Look.By); by == t.view.Self {
		number.color, number.size, reach = paint.Gold, 26, felt
	}
	if by := int(b.Look.By); by < len(t.heroes) && t.heroes[by].seen == t.frame {
		color = t.heroes[by].outfit().magic()
	}
	b.hurt = 1
	if b.Look.Kind == wilds.KindHero {
		t.heroes[b.Look.Player].hurt = 1
	}
	if t.sparks.near(chest, 100) {
		t.sparks.start(weighedLook(rules.Struck, damage, color), chest, reach)
		t.floaters.add(number)
	}
}

// noticeMonster marks an ambush, the start of an attack and a death.
func (t *tracker) noticeMonster(b, was *trackedEntity) {
	row, kind, body := b.Look.Monster(), &bestiary[b.Look.Row], rectOf(b.Look.Body(b.Pos))
	striking := func(b *trackedEntity) bool { return b.Look.Stance == rules.Attacking && b.age >= row.Windup }
	switch {
	case b.Look.Stance == rules.Out && was.Look.Stance != rules.Out:
		l := slainLook
		l.color = paint.RGB(kind.palette[coat])
		t.sparks.start(l, body.at(0.5, 0.5), felt)
	case was.Look.Has(wilds.Hidden) && !b.Look.Has(wilds.Hidden):
		t.sparks.start(sprungLook, body.at(0.5, 0.1), felt)
	case striking(b) && !striking(was):
		t.sparks.start(kind.strike, body.at(0.5, 0), heard)
	}
}

// boltMoves describe the monsters' bolts as shots, so that they draw as such.
var boltMoves = func() (moves [rules.Monsters]rules.Move) {
	for id := range rules.Monsters {
		row, move := id.Table(), &moves[id]
		move.Reach, move.Shot.Form = row.Reach, row.Bolt.Form
		move.Shot.Wait, move.Shot.Life = uint8(row.Bolt.Wait), uint16(row.Bolt.Life)
	}
	return moves
}()

// hostile owns the bolts. It is a boss, whose warnings are red.
var hostile = actor{Fighter: rules.Fighter{Hero: rules.Heroes}, team: 1}

func (t *tracker) addBolt(b *trackedEntity) {
	bolt, pos := &b.Look.Monster().Bolt, place(b.Pos)
	if bolt.Form == rules.NoShot || !t.sparks.near(pos, 300) {
		return
	}
	shot := rules.Shot{
		Pos: b.Pos, Vel: b.Vel, Facing: b.Look.Facing,
		Wait: uint8(max(bolt.Wait-b.age, 0)), Life: uint16(min(max(bolt.Wait+bolt.Life-b.age, 1), bolt.Life)),
	}
	m := newMissile(shot, &boltMoves[b.Look.Row], &hostile, pos, int(b.ID), t.now)
	m.team, m.magic = paint.Red, paint.RGB(bestiary[b.Look.Row].palette[magic])
	m.left = progress(float32(shot.Life), 0, 8)
	t.shots = append(t.shots, m)
	if b.waiting && shot.Wait == 0 {
		t.sparks.start(look{cue: sound.Zap, seconds: 0.4, color: m.magic, sparks: 8, reach: 80, lift: 70}, pos, heard)
	}
	b.waiting = shot.Wait > 0
}
