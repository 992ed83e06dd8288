package wilds

import (
	"fmt"
	"testing"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/sim/fixed"
)

// carrying adds a player with one of an item.
func (s *scene) carrying(item ItemID, x fixed.Num) *guest {
	g := s.join("", x)
	s.seats[g.ID].belongings.find(item, s.count+1)
	s.run(second / 4)
	return g
}

// returning adds a player with a save, and gives the line time to act on it.
func (s *scene) returning(saved []byte) *guest {
	g := s.enter("", saved)
	s.run(second)
	return g
}

func TestAnItemGoesToOneOfTwoAndShowsOnceItIsStored(t *testing.T) {
	s := emptyScene(t)
	a, b := s.join("", field), s.join("", field)
	a.stuck, b.stuck = true, true
	s.place(drop{isItem: true, item: Fang, pos: a.Hero.Pos, until: s.count + itemLife}, s.count)
	s.run(second)
	want(t, "taken", s.seats[a.ID].belongings.bag[Fang]+s.seats[b.ID].belongings.bag[Fang], 1)
	want(t, "shown before it is stored", a.View().Hero.Bag[Fang]+b.View().Hero.Bag[Fang], 0)
	a.stuck, b.stuck = false, false
	s.run(2 * second)
	want(t, "shown after", a.View().Hero.Bag[Fang]+b.View().Hero.Bag[Fang], 1)
}

func TestAGiftArrivesOnceAndLeavesNothingBehind(t *testing.T) {
	s := emptyScene(t)
	giver, friend := s.carrying(Fang, field), s.join("", CampX)
	want(t, "a gift to oneself", s.ask(giver, Give, uint8(Fang), giver.ID), FriendAway)
	want(t, "a gift to no one", s.ask(giver, Give, uint8(Fang), 200), FriendAway)
	want(t, "a gift of no item", s.ask(giver, Give, 200, friend.ID), Impossible)
	s.seats[friend.ID].belongings.bag[Fang] = MaxStack
	want(t, "a gift to a full bag", s.ask(giver, Give, uint8(Fang), friend.ID), FriendFull)
	s.seats[friend.ID].belongings.bag[Fang] = 0
	want(t, "the gift", s.ask(giver, Give, uint8(Fang), friend.ID), Done)
	want(t, "a second", s.ask(giver, Give, uint8(Fang), friend.ID), Impossible)
	want(t, "the bags", [2]Bag{giver.View().Hero.Bag, friend.View().Hero.Bag}, [2]Bag{{}, {Fang: 1}})
	want(t, "what is left", len(s.seats[giver.ID].belongings.parcels)+len(s.seats[friend.ID].belongings.receipts), 0)
}

// The first line has the giver as it was with the parcel, long after the gift was finished elsewhere.
func TestALineThatStillHasTheGiverDoesNotDeliverAgain(t *testing.T) {
	first := emptyScene(t)
	giver, friend := first.carrying(Fang, field), first.join("", field)
	first.run(second / 4)
	friend.stuck = true
	first.ask(giver, Give, uint8(Fang), friend.ID)
	want(t, "in transit", giver.View().Hero.InTransit, Bag{Fang: 1})
	giver.stuck, giver.frozen, friend.frozen = true, true, true
	first.line.Remove(friend.key)

	other := emptyScene(t)
	giver = other.returning(giver.saved)
	want(t, "in transit while alone", giver.View().Hero.InTransit, Bag{Fang: 1})
	friend = other.returning(friend.saved)
	want(t, "the friend's bag at the other host", friend.View().Hero.Bag, Bag{Fang: 1})
	want(t, "its receipts", len(other.seats[friend.ID].belongings.receipts), 0)

	want(t, "its bag at the first", first.returning(friend.saved).View().Hero.Bag, Bag{Fang: 1})
}

func TestItemsDoWhatTheySay(t *testing.T) {
	s := emptyScene(t)
	g := s.carrying(Tonic, field)
	want(t, "a tonic when well", s.ask(g, Use, uint8(Tonic), 0), Useless)
	g.Hero.Health = 1
	s.seats[g.ID].belongings.bag = Bag{2, 1, 1, 1, 2, 1}
	for _, item := range [...]ItemID{Tonic, Ember} {
		want(t, item.Table().Name, s.ask(g, Use, uint8(item), 0), Done)
	}
	want(t, "health and meter", [2]int16{g.Hero.Health, g.Hero.Meter}, [2]int16{401, rules.MaxMeter})

	blow := func() uint16 {
		m := s.dummy(0, g.Hero.Pos.X+px(60))
		s.run(second / 2)
		s.tap(g, rules.Light)
		return m.damage
	}
	charmed := blow()
	s.seats[g.ID].belongings.bag[Fang] = 0
	plain := blow()
	want(t, "a blow with two fangs", charmed, plain+plain/10)

	s.fell(g)
	want(t, "a tonic for a ghost", s.ask(g, Use, uint8(Tonic), 0), Useless)
	s.ask(g, Use, uint8(Plume), 0)
	want(t, "after a plume", g.Hero.Stance, rules.Free)
	s.ask(g, Use, uint8(Waystone), 0)
	want(t, "after a waystone, in the camp", InCamp(g.Hero.Pos), true)
	want(t, "the bag", g.View().Hero.Bag, Bag{Tonic: 1, Scale: 1})
}

// The first line has the giver as it was before the gift, which proves nothing about its parcel.
func TestALineThatStillHasTheGiverKeepsALaterReceipt(t *testing.T) {
	first := emptyScene(t)
	giver := first.carrying(Fang, field)
	giver.stuck, giver.frozen = true, true
	receiver := fmt.Appendf(nil, `{"version":3,"id":"1","receipts":[{"from":"%d","number":1}]}`, first.seats[giver.ID].belongings.id)
	want(t, "the receipts", len(first.seats[first.returning(receiver).ID].belongings.receipts), 1)
}
