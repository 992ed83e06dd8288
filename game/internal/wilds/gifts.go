package wilds

import (
	"math"
	"slices"

	"github.com/retick/retick/netplay/world"
)

// Two heroes may be saved on two machines, so no write holds both. A gift therefore takes four
// steps. Each changes one hero, and waits until the step before it is stored:
//
//  1. The giver moves the item from its bag to a parcel.
//  2. The receiver adds the item to its bag, with a receipt for the parcel.
//  3. The giver forgets the parcel.
//  4. The receiver forgets the receipt.
//
// Invariant: whichever saves are stored, an item is in just one bag, or else in one parcel for
// which there is no receipt. The saves hold all that the steps need, so any line that has both
// heroes carries on from where another stopped.
//
// A line may still have a hero that has moved on to another. What it knows of that one is old.
// For steps 3 and 4 that does no harm, since what they wait for stays true. But "the giver has
// the parcel" does not, so step 2 needs a save of the giver's from a time since which the receiver
// has been here and has forgotten no receipt.

// saveAgain is how soon a save that is waited for is asked for again.
const saveAgain = second

// give is step 1.
func (r *Rules) give(p *player, item ItemID, to world.PlayerID, t *tick) Answer {
	at := slices.IndexFunc(t.Players, func(other *player) bool { return other.ID == to })
	if at < 0 {
		return FriendAway
	}
	friend := t.Players[at]
	giver, receiver := &r.seats[p.ID].belongings, &r.seats[to].belongings
	switch {
	case friend.Away || receiver.id == giver.id || t.Stored(friend) < receiver.joined: // a new ID may yet be lost
		return FriendAway
	case !receiver.hasRoom(item) || len(receiver.receipts) == maxReceipts:
		return FriendFull
	case len(giver.parcels) == maxParcels || giver.sent == math.MaxUint32:
		return TooManyGifts
	}
	giver.bag[item]--
	giver.sent++
	giver.parcels, giver.changed = append(giver.parcels, parcel{giver.sent, receiver.id, item}), t.Count
	return Done
}

// stepGifts takes each gift as far as it can go, has changes saved, and shows each player what is.
func (r *Rules) stepGifts(t *tick) {
	for _, p := range t.Players {
		if own := &r.seats[p.ID].belongings; len(own.parcels)+len(own.receipts) == 0 {
			continue
		}
		for _, other := range t.Players {
			r.deliver(p, other, t)
			r.forgetParcels(p, other, t)
			r.forgetReceipts(p, other, t)
		}
	}
	for _, p := range t.Players {
		own, safe := &r.seats[p.ID].belongings, r.safe(p, t)
		if !safe {
			r.askSave(p, own.changed, t)
		}
		for id, count := range own.bag {
			if safe || count < p.Hero.Bag[id] {
				p.Hero.Bag[id] = count
			}
		}
		p.Hero.InTransit = Bag{}
		for _, parcel := range own.parcels {
			p.Hero.InTransit[parcel.item]++
		}
	}
}

// safe reports whether a hero's belongings are stored as they are now.
func (r *Rules) safe(p *player, t *tick) bool { return t.Stored(p) >= r.seats[p.ID].belongings.changed }

// askSave calls for a save of a hero as it was on some tick, or later.
func (r *Rules) askSave(p *player, from int64, t *tick) {
	if own := &r.seats[p.ID].belongings; own.asked < from || t.Count >= own.asked+saveAgain && !p.Away {
		own.asked = t.Count
		t.Save(p)
	}
}

// deliver is step 2.
func (r *Rules) deliver(from, to *player, t *tick) {
	giver, receiver := &r.seats[from.ID].belongings, &r.seats[to.ID].belongings
	for _, p := range giver.parcels {
		proof := receipt{giver.id, p.number}
		switch needed := max(giver.changed, receiver.remembers); {
		case p.to != receiver.id || slices.Contains(receiver.receipts, proof):
		case !receiver.hasRoom(p.item) || len(receiver.receipts) == maxReceipts:
		case t.Stored(from) < needed:
			r.askSave(from, needed, t)
		default:
			receiver.bag[p.item]++
			receiver.receipts, receiver.changed = append(receiver.receipts, proof), t.Count
			to.Hero.Gifts, to.Hero.Gift, to.Hero.Giver = to.Hero.Gifts+1, p.item, from.ID
		}
	}
}

// forgetParcels is step 3.
func (r *Rules) forgetParcels(from, to *player, t *tick) {
	giver, receiver := &r.seats[from.ID].belongings, &r.seats[to.ID].belongings
	if !r.safe(to, t) {
		return
	}
	left := slices.DeleteFunc(giver.parcels, func(p parcel) bool {
		return p.to == receiver.id && slices.Contains(receiver.receipts, receipt{giver.id, p.number})
	})
	if len(left) < len(giver.parcels) {
		giver.parcels, giver.changed = left, t.Count
	}
}

// forgetReceipts is step 4.
func (r *Rules) forgetReceipts(to, from *player, t *tick) {
	giver, receiver := &r.seats[from.ID].belongings, &r.seats[to.ID].belongings
	if !r.safe(from, t) {
		return
	}
	left := slices.DeleteFunc(receiver.receipts, func(proof receipt) bool {
		waits := slices.ContainsFunc(giver.parcels, func(p parcel) bool { return p.number == proof.Number })
		return proof.From == giver.id && proof.Number <= giver.sent && !waits
	})
	if len(left) < len(receiver.receipts) {
		receiver.receipts, receiver.changed, receiver.remembers = left, t.Count, t.Count
	}
}
