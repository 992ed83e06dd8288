package rules

import "github.com/retick/retick/sim/fixed"

// MonsterID is a row of the table of monsters.
type MonsterID uint8

const (
	Mossling MonsterID = iota
	Tusker
	Gloomwing
	Spitter
	Cairn
	Lurker
	Stormeye
	Monsters // the number of rows
)

// Table returns the monster's row, which must not be changed.
func (id MonsterID) Table() *Monster { return &monsters[id] }

// Monster is a kind of monster, as it is in the safest region.
type Monster struct {
	Name, About string
	Health      int32
	Worth       int32     // experience
	Body        Box       // around the feet
	Walk, Run   fixed.Num // at ease, and after a hero
	Notice      fixed.Num // how near a hero must come to be hunted
	Shy         fixed.Num // it backs away from prey that is nearer
	Flies       bool
	Armoured    bool      // blows do not interrupt it
	Hides       fixed.Num // if above 0, it lies still and unseen from farther than this

	// It attacks from within Range. It stands for Windup, strikes for Active, is open
	// for Recovery, and then lets Rest pass before it attacks again.
	Range                          fixed.Num
	Windup, Active, Recovery, Rest int
	Dash                           fixed.Num // its speed while Active; a flyer dives at its prey
	Reach                          Box       // what it hits: around its bolt, or else its feet
	Hit                            Hit
	Bolt                           Bolt
}

// Bolt makes an attack fire a missile as its wind-up ends.
type Bolt struct {
	Form       Form      // NoShot for none
	Speed      fixed.Num // with 0 it rises from the ground under the prey
	Wait, Life int       // ticks for which it is only announced, and then hits
}

// Threat returns all that the attack of a walker at pos is about to sweep. It is false
// for a flyer and for one that fires a bolt.
func (m *Monster) Threat(pos fixed.Vec, facing Side) (Box, bool) {
	area := m.Reach
	area.Max.X += m.Dash * fixed.Num(m.Active)
	return area.At(pos, facing), !m.Flies && m.Bolt.Form == NoShot
}

// Every attack winds up for at least half a second.
var monsters = [Monsters]Monster{
	Mossling: {
		Name: "Mossling", About: "Waddles up and bites.",
		Health: 120, Worth: 8, Body: box(-26, 0, 26, 76), Walk: 50 * perSecond, Run: 130 * perSecond, Notice: fixed.Int(220),
		Range: fixed.Int(84), Windup: 72, Active: 10, Recovery: 50, Rest: 110,
		Dash: 200 * perSecond, Reach: box(0, 0, 72, 70), Hit: swat(45, 26, 260, 0),
	},
	Tusker: {
		Name: "Tusker", About: "Paws the ground, then charges. Jump it.",
		Health: 220, Worth: 16, Body: box(-42, 0, 42, 78), Walk: 70 * perSecond, Run: 170 * perSecond, Notice: fixed.Int(340),
		Range: fixed.Int(280), Windup: 90, Active: 60, Recovery: 90, Rest: 150,
		Dash: 680 * perSecond, Reach: box(0, 0, 56, 62), Hit: swat(80, 40, 620, 480),
	},
	Gloomwing: {
		Name: "Gloomwing", About: "Hangs overhead, then dives at where you stood.",
		Health: 90, Worth: 12, Body: box(-32, 0, 32, 56), Walk: 80 * perSecond, Run: 190 * perSecond, Notice: fixed.Int(260), Flies: true,
		Range: fixed.Int(200), Windup: 78, Active: 44, Recovery: 100, Rest: 200,
		Dash: 720 * perSecond, Reach: box(-30, -4, 34, 50), Hit: swat(50, 28, 300, 200),
	},
	Spitter: {
		Name: "Spitter", About: "Backs away and spits fire.",
		Health: 130, Worth: 14, Body: box(-26, 0, 26, 88), Walk: 40 * perSecond, Run: 110 * perSecond, Notice: fixed.Int(440), Shy: fixed.Int(220),
		Range: fixed.Int(420), Windup: 78, Active: 6, Recovery: 60, Rest: 220,
		Reach: box(-16, -16, 16, 16), Hit: swat(55, 28, 300, 160), Bolt: Bolt{Form: Fireball, Speed: 400 * perSecond, Life: 190},
	},
	Cairn: {
		Name: "Cairn", About: "Never flinches. Its slam hits both sides and cracks a guard.",
		Health: 620, Worth: 48, Body: box(-48, 0, 48, 140), Walk: 30 * perSecond, Run: 85 * perSecond, Notice: fixed.Int(280), Armoured: true,
		Range: fixed.Int(150), Windup: 110, Active: 10, Recovery: 120, Rest: 90,
		Reach: box(-150, 0, 190, 90), Hit: Hit{Damage: 140, Guard: 600, Stun: 52, Stop: 14, Knock: velocity(560, 700)},
	},
	Lurker: {
		Name: "Lurker", About: "Lies buried until you are upon it.",
		Health: 170, Worth: 24, Body: box(-34, 0, 34, 80), Walk: 120 * perSecond, Run: 260 * perSecond, Notice: fixed.Int(170), Hides: fixed.Int(260),
		Range: fixed.Int(170), Windup: 66, Active: 24, Recovery: 80, Rest: 100,
		Dash: 700 * perSecond, Reach: box(0, 0, 64, 90), Hit: Hit{Damage: 75, Guard: 200, Stun: 36, Stop: 10, Knock: velocity(300, 300), Chill: 180},
	},
	Stormeye: {
		Name: "Stormeye", About: "Marks the ground under you for a blast that no guard stops.",
		Health: 150, Worth: 28, Body: box(-30, 0, 30, 60), Walk: 50 * perSecond, Run: 120 * perSecond, Notice: fixed.Int(380), Flies: true,
		Range: fixed.Int(340), Windup: 60, Active: 6, Recovery: 120, Rest: 300,
		Reach: box(-50, 0, 50, 240), Hit: Hit{Damage: 85, Stun: 44, Stop: 12, Knock: velocity(140, 760), Unblockable: true},
		Bolt: Bolt{Form: Pillar, Wait: 90, Life: 24},
	},
}

func swat(damage int16, stun uint8, knockX, knockY int32) Hit {
	return Hit{Damage: damage, Guard: damage * 3, Stun: stun, Stop: uint8(2 + damage/10), Knock: velocity(knockX, knockY)}
}
