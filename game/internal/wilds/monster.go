package wilds

import (
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim/fixed"
)

const (
	leash     = 600 * fixed.One // how far from home a monster goes
	campFence = 150 * fixed.One // and how far from the camp it keeps

	corpseTicks      = second
	respawnTicks     = 15 * second     // and up to as long again
	respawnClearance = 320 * fixed.One // none returns so near to a hero

	gravity = 3000 * perSecond / second
	drag    = 2600 * perSecond / second
)

// What each step of a region's Danger adds to its monsters, and what being elite does.
const (
	dangerHealth, dangerDamage, dangerWorth rules.Percent = 35, 20, 60
	eliteHealth, eliteDamage, eliteWorth    rules.Percent = 200, 50, 300
)

// monster is a spawn point, and the monster that it has now. One that walks stays on that point's platform.
type monster struct {
	pos, vel fixed.Vec
	wounds
	prey world.PlayerID

	home   fixed.Vec
	perch  rules.Platform
	bounds rules.Box

	kind          rules.MonsterID
	danger        uint8
	elite, hidden bool
	facing        rules.Side
	stance        rules.Stance
	aim           fixed.Vec // where its prey was as its attack began
	spared        playerSet // by its latest attack

	// Ticks: when its stance began; when its stun, its stroll or its absence ends;
	// when it may attack; when it thaws; and when it last had prey.
	since, until, ready, thaw, hunted int64
}

// placeHomes spreads the homes evenly over all but the camp's surroundings and the lairs.
func (r *Rules) placeHomes() {
	var places []fixed.Num
	for x := px(100); x < Width-px(100); x += px(10) {
		if open(x, x) && (x-CampX).Abs() > CampRadius+2*campFence {
			places = append(places, x)
		}
	}
	for i := range r.monsters {
		x := places[i*len(places)/Population]
		region := RegionAt(x)
		perches := []rules.Platform{{Left: px(40), Right: Width - px(40)}}
		for _, p := range r.land.Platforms[len(Regions):] {
			if p.Left <= x && x <= p.Right {
				perches = append(perches, p, p) // the ground is crowded enough between towers
			}
		}
		perch := perches[r.random.IntN(len(perches))]
		r.monsters[i] = monster{home: fixed.Vec{X: x, Y: perch.Top}, perch: perch, danger: Regions[region].Danger, stance: rules.Out, since: -corpseTicks}
	}
}

// spawn fills a home with a monster of its region and of the story's chapter.
func (r *Rules) spawn(m *monster, now int64) {
	kind := rules.MonsterID(weightedPick(Regions[RegionAt(m.home.X)].Mix[:r.chapter.Kinds], &r.random))
	m.begin(kind, r.random.Chance(r.chapter.Elites, 100), now)
	m.facing = rules.Side(2*r.random.IntN(2) - 1)
}

func (m *monster) begin(kind rules.MonsterID, elite bool, now int64) {
	*m = monster{
		home: m.home, perch: m.perch, danger: m.danger, kind: kind, elite: elite,
		hidden: kind.Table().Hides > 0, facing: 1, since: now, ready: now + second,
		bounds: rules.Box{Min: fixed.Vec{X: max(m.home.X-leash, 0)}, Max: fixed.Vec{X: min(m.home.X+leash, Width), Y: Height}},
	}
	if m.home.X < CampX {
		m.bounds.Max.X = min(m.bounds.Max.X, CampX-CampRadius-campFence)
	} else {
		m.bounds.Min.X = max(m.bounds.Min.X, CampX+CampRadius+campFence)
	}
	if !kind.Table().Flies {
		m.bounds.Min = fixed.Vec{X: max(m.bounds.Min.X, m.perch.Left), Y: m.home.Y}
		m.bounds.Max.X = min(m.bounds.Max.X, m.perch.Right)
	}
	m.pos = m.restingPlace()
	m.full = m.scaled(kind.Table().Health, dangerHealth, eliteHealth)
	m.health = m.full
}

// restingPlace returns where the monster rests.
func (m *monster) restingPlace() fixed.Vec {
	if m.kind.Table().Flies {
		return fixed.Vec{X: m.home.X, Y: m.home.Y + hover}
	}
	return m.home
}

// scaled returns a figure of the monster's row, as its region and its rank raise it.
func (m *monster) scaled(n int32, byDanger, ifElite rules.Percent) int32 {
	n += (byDanger * rules.Percent(m.danger-1)).Of(n)
	if m.elite {
		n += ifElite.Of(n)
	}
	return n
}

func (m *monster) enter(stance rules.Stance, now int64) {
	m.stance, m.since, m.vel, m.hidden = stance, now, fixed.Vec{}, false
}

func (m *monster) airborne() bool { return !m.kind.Table().Flies && m.pos.Y > m.home.Y }

func (r *Rules) stepMonster(id world.EntityID, t *tick) {
	m, now := &r.monsters[id], t.Count
	thinks := (now+int64(id))%thinkTicks == 0
	switch m.stance {
	case rules.Free:
		if thinks {
			r.think(m, t)
		}
	case rules.Attacking:
		r.swing(m, t)
	case rules.Stunned:
		m.tumble()
		if now >= m.until && !m.airborne() {
			m.enter(rules.Free, now)
		}
	case rules.Out:
		if now-m.since < corpseTicks {
			m.tumble()
		} else if now >= m.until && (m.full == 0 || thinks && nearest(t.Players, m.home, respawnClearance) == nil) {
			r.spawn(m, now)
		} else {
			return
		}
	}
	next := m.pos.Add(m.vel)
	m.pos = m.bounds.Clamp(next)
	if m.pos.X != next.X {
		m.vel.X = 0
	}
	if m.pos.Y != next.Y {
		m.vel.Y = 0
	}
	m.show(id, t)
}

func (m *monster) show(id world.EntityID, t *tick) {
	e := entity{ID: id, Pos: m.pos, Vel: m.vel, Look: m.look()}
	l := &e.Look
	l.Kind, l.Row, l.Facing, l.Stance, l.Since, l.Rank = KindMonster, uint8(m.kind), m.facing, m.stance, uint16(m.since), m.danger
	l.Flags = when(m.airborne(), Airborne) | when(t.Count < m.thaw, Chilled) | when(m.prey != 0, Hunting) | when(m.elite, Elite)
	if m.hidden {
		l.Flags |= Hidden
		e.Within = m.kind.Table().Hides
	}
	t.Show(e)
}

// tumble slows a monster that a blow has thrown. A flyer falls only once it is dead.
func (m *monster) tumble() {
	if m.kind.Table().Flies && m.stance != rules.Out {
		m.vel = fixed.Vec{X: m.vel.X.Toward(0, drag), Y: m.vel.Y.Toward(0, drag)}
	} else if m.pos.Y > m.bounds.Min.Y {
		m.vel.Y -= gravity
	} else {
		m.vel.X = m.vel.X.Toward(0, drag)
	}
}

// swing advances an attack by one tick.
func (r *Rules) swing(m *monster, t *tick) {
	row, age := m.kind.Table(), int(t.Count-m.since)
	hit := row.Hit
	hit.Damage = int16(m.scaled(int32(hit.Damage), dangerDamage, eliteDamage))
	switch spent := row.Windup + row.Active; {
	case age < row.Windup:
	case age >= spent+row.Recovery:
		m.enter(rules.Free, t.Count)
		m.ready = t.Count + int64(row.Rest+r.random.IntN(row.Rest/2))
	case age >= spent:
		m.vel = fixed.Vec{}
	case row.Bolt.Form != rules.NoShot:
		if age == row.Windup {
			r.fireBolt(m, hit, t.Count)
		}
	default:
		if age == row.Windup && row.Flies {
			m.vel = m.aim.Sub(m.pos).Unit().Mul(row.Dash)
		} else if age == row.Windup {
			m.vel.X = m.facing.Of(row.Dash)
		}
		r.attack(attack{rules.SwipeAt(row.Reach, m.pos, m.facing), hit, m.pos, &m.spared}, t)
	}
}

// flinch is a monster's answer to a wound.
func (r *Rules) flinch(m *monster, by *player, hit rules.Hit, side rules.Side, t *tick) {
	m.prey, m.hunted, m.hidden = by.ID, t.Count, false
	m.thaw = max(m.thaw, t.Count+int64(hit.Chill))
	knock := fixed.Vec{X: side.Of(hit.Knock.X), Y: hit.Knock.Y}
	switch {
	case m.health == 0:
		m.enter(rules.Out, t.Count)
		m.prey, m.until = 0, t.Count+respawnTicks+int64(r.random.IntN(respawnTicks))
		m.bounds.Min.Y, _ = r.land.Ground(0, m.pos)
		t.Story[StorySlain]++
		r.reward(m.helpers, m.scaled(m.kind.Table().Worth, dangerWorth, eliteWorth), func(p *Progress) *int32 { return &p.Kills }, t)
		r.fate.dropLoot(m, t.Count)
	case m.kind.Table().Armoured:
		return
	default:
		m.enter(rules.Stunned, t.Count)
		m.until = t.Count + int64(hit.Stun) + int64(hit.Stop)
		m.ready = max(m.ready, t.Count+attackHistory) // some may yet face the attack that this cut short
	}
	// The attacker's screen shows the monster go on for a round trip, but it struck first.
	m.spared.add(by.ID)
	m.vel, m.facing = knock, m.facing.Toward(-knock.X)
}
