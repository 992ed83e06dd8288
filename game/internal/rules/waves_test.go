package rules

import (
	"slices"
	"testing"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// wavesOf returns the start of a fight of Kestrels, in which the lowest seats are people's.
func wavesOf(t testing.TB, people int, options string) *bout {
	b := newBout(t, "waves map=shrine heroes=kestrel,kestrel,kestrel,kestrel fill=1 "+options, 1)
	b.absent = ^sim.Setup{Seats: people}.AllSeats()
	b.untilPhase(PhaseFight)
	return b
}

// stage replaces the wave with monsters at some places. One more waits, so that the wave goes on.
func (b *bout) stage(kind MonsterID, xs ...int32) []Mob {
	b.Horde = Horde{Used: uint8(len(xs) + 1)}
	for i, x := range xs {
		b.Horde.Mobs[i] = Mob{Kind: kind, Pos: fixed.V(x, 0), Facing: 1, Health: 1000, Full: 1000}
	}
	b.Horde.Mobs[len(xs)] = Mob{Kind: Cairn, Pos: fixed.V(640, 0), Facing: 1, Health: 1, Rest: 60_000, Stance: Stunned, Stun: 255, Rise: 255}
	return b.Horde.Mobs[:len(xs)]
}

func (b *bout) clearWave() {
	b.rout()
	b.Fighters[bossSeat].Health = 0
	b.untilPhase(PhaseUpgrade)
}

func TestWavesGrowWithTimeAndWithTheParty(t *testing.T) {
	lone, four, late := wavesOf(t, 1, ""), wavesOf(t, 4, ""), wavesOf(t, 1, "wave=9")
	want(t, "the sizes", [3]uint16{lone.Horde.Size, four.Horde.Size, late.Horde.Size}, [3]uint16{8, 20, 80})
	lone.hold(1)
	late.hold(1)
	if first, ninth := &lone.Horde.Mobs[0], &late.Horde.Mobs[0]; int32(first.Full) != first.Kind.Table().Health || int32(ninth.Full) <= ninth.Kind.Table().Health {
		t.Errorf("the first wave sends %+v, and the ninth %+v", first, ninth)
	}
	crowd := wavesOf(t, 4, "wave=12")
	crowd.until(func() bool { return crowd.Horde.Alive() == MaxMobs })
}

func TestTheAIFillsThePartyUp(t *testing.T) {
	want(t, "one person's party", wavesOf(t, 1, "fill=2").OnStage(), 0b11)
	want(t, "three people's party", wavesOf(t, 3, "fill=2").OnStage(), 0b111)
}

func TestEveryFifthWaveHasTheOtherBoss(t *testing.T) {
	b := wavesOf(t, 1, "wave=4")
	var bosses []HeroID
	for b.Round <= 10 {
		want(t, "a boss", b.Standing().Has(bossSeat), b.Round%5 == 0)
		if b.BossWave() {
			bosses = append(bosses, b.Fighters[bossSeat].Hero)
			b.rout()
			b.hold(TickRate)
			want(t, "the phase while it stands", b.Phase, PhaseFight)
		}
		b.clearWave()
		b.untilPhase(PhaseFight)
	}
	slices.Sort(bosses)
	want(t, "the bosses", [2]HeroID(bosses), [2]HeroID{Heroes, Heroes + 1})
}

func TestABlowHitsEachMonsterOnce(t *testing.T) {
	b := wavesOf(t, 1, "")
	mobs := b.stage(Cairn, 20, 30, 400)
	for blows := range int16(2) {
		for i := range mobs {
			mobs[i].Rest = 1000
		}
		b.hold(1, Light)
		b.hold(60)
		left := 1000 - (blows+1)*moveIn(SlotLight1).Hit.Damage
		want(t, "their health", [3]int16{mobs[0].Health, mobs[1].Health, mobs[2].Health}, [3]int16{left, left, 1000})
	}
}

func TestAnUpgradeIsChosenWithTheFightsButtonsAndIsOnlyItsTakers(t *testing.T) {
	b := wavesOf(t, 2, "")
	b.clearWave()
	m := &b.Party.Members[0]
	m.Offers = [Offered]UpgradeID{2, 3, 0}
	b.hold(browseTicks+5, Light)
	want(t, "who is choosing while a button stays down", b.Choosing(), 0b11)
	b.hold(1, Right)
	b.hold(1, Light)
	want(t, "who is choosing", b.Choosing(), 0b10)
	pointed := b.Party.Members[1].Offers[1]
	b.untilPhase(PhaseFight)
	want(t, "the wave", b.Round, 2)
	want(t, "what the idler got", b.Party.Members[1].Ranks[pointed], 1)
	want(t, "the tuning", *b.Tuning(0), upgrades[0].Tuning)
	want(t, "the idler's tuning", *b.Tuning(1), pointed.Table().Tuning)
}

func TestMonstersHitHarderAtNight(t *testing.T) {
	bite := func(fought uint16) int16 {
		b := wavesOf(t, 1, "")
		b.Clock -= fought
		b.stage(Mossling, 0)
		b.until(func() bool { return b.lost(0) > 0 })
		want(t, "whether it is dark", b.Darkness() == fixed.One, fought > 0)
		return b.lost(0)
	}
	want(t, "a bite by day and by night", [2]int16{bite(0), bite(nightAt)}, [2]int16{45, 58})
}

func TestNoLedgeIsSafe(t *testing.T) {
	for kind := range Monsters {
		b := wavesOf(t, 1, "")
		b.Fighters[0].Pos, b.Fighters[0].Floor = fixed.V(0, 295), 3
		b.stage(kind, -500)
		b.Horde.Used, b.Horde.Mobs[1] = 1, Mob{}
		if ticks := b.until(func() bool { return b.lost(0) > 0 || b.Phase != PhaseFight }); ticks > 30*TickRate {
			t.Errorf("a %s took %d s to hurt a hero on the top ledge", kind.Table().Name, ticks/TickRate)
		}
	}
}

func TestTheFallenAreRevivedOrReturnWithTheNextWave(t *testing.T) {
	b := wavesOf(t, 3, "")
	b.stage(Mossling)
	b.Fighters[0].Health, b.Fighters[2].Health = 0, 0
	b.Fighters[0].Pos.X, b.Fighters[2].Pos.X = fixed.Int(-200), fixed.Int(-600)
	b.hold(2 * ReviveTicks)
	want(t, "who is down with no one near", b.Downed(), 0b101)
	b.Fighters[1].Pos = b.Fighters[0].Pos.Add(fixed.V(100, 0))
	b.hold(ReviveTicks)
	want(t, "who is down", b.Downed(), 0b100)
	want(t, "the revived hero's health", b.Fighters[0].Health, 500)
	want(t, "revives", b.Figures[1].Revives, 1)
	b.clearWave()
	b.untilPhase(PhaseFight)
	want(t, "their health", [3]int16{b.Fighters[0].Health, b.Fighters[1].Health, b.Fighters[2].Health}, [3]int16{800, 1000, 500})
}

func TestTheAIRevivesAPartner(t *testing.T) {
	for place, x := range map[string]int32{"on the rock": -400, "over the cliff": -700} {
		b := wavesOf(t, 1, "fill=2 map=cliff")
		b.Horde = Horde{Size: 1, Sent: 1, Used: 1, Mobs: [MaxMobs]Mob{{Facing: 1, Health: 1}}}
		b.Fighters[0].Health, b.Fighters[0].Pos.X = 0, fixed.Int(x)
		ticks := b.until(func() bool {
			b.Horde.Mobs[0].Rise = RiseTicks // so that the wave goes on, and the AI has nothing to fight
			return b.Figures[1].Revives > 0
		})
		if ticks > 3*ReviveTicks {
			t.Errorf("%s it took %d ticks", place, ticks)
		}
	}
}

func TestAFriendJoinsAWaveAndTheAIStandsInUntilItEnds(t *testing.T) {
	b := wavesOf(t, 1, "wave=4")
	size := b.Horde.Size
	b.absent &^= 0b100
	b.hold(1)
	want(t, "who stands", b.Standing(), 0b101)
	want(t, "the wave's size", b.Horde.Size, size*3/2)
	var ranks uint8
	for _, rank := range b.Party.Members[2].Ranks {
		ranks += rank
	}
	want(t, "the newcomer's upgrades", ranks, 3)
	b.absent |= 0b100
	b.hold(TickRate)
	want(t, "who stands once it has left", b.Standing(), 0b101)
	b.clearWave()
	b.untilPhase(PhaseFight)
	want(t, "the next wave's party", b.party(), 0b1)
}

func TestWavesEndWithAWipeOrTheTimeLimit(t *testing.T) {
	for options, winner := range map[string]Team{"wave=9": 1, "time=15": 0} {
		b := wavesOf(t, 1, options)
		b.untilPhase(PhaseResult)
		want(t, options+": the winner", b.Last.Winner, winner)
		want(t, options+": whether time is up", b.Clock == 0, winner == 0)
		b.untilPhase(PhaseFight, Confirm)
		want(t, options+": the rematch's wave", b.Round, b.Skipped+1)
		want(t, options+": the rematch's time", b.Fought(), 0)
	}
}
