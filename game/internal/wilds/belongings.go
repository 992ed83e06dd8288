package wilds

import (
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/rng"
)

// The most gifts that one hero can have unfinished, as the giver and as the receiver.
const maxParcels, maxReceipts = 32, 128

// heroID names a saved hero in every world. 0 is none.
type heroID uint64

// parcel is an item that has left its giver's bag. A giver numbers its parcels from 1.
type parcel struct {
	number uint32
	to     heroID
	item   ItemID
}

// receipt says that a parcel has been put in its receiver's bag.
type receipt struct {
	From   heroID `json:"from,string"`
	Number uint32 `json:"number"`
}

// belongings are one hero's items, and its unfinished gifts. gifts.go moves items between two.
//
// Invariant: changed is the latest tick on which any saved field changed.
type belongings struct {
	id          heroID
	bag         Bag
	parcels     []parcel
	receipts    []receipt
	sent        uint32 // the latest parcel's number
	found, used int32

	// Ticks: of its first in this line; of its latest change; from which it has kept all its
	// receipts; and of the latest call for a save.
	joined, changed, remembers, asked int64
}

// arrive begins a visit, and names a hero that has no ID yet.
func (b *belongings) arrive(random *rng.Source, now int64) {
	for b.id == 0 {
		b.id = heroID(random.Uint64())
	}
	b.joined, b.changed, b.remembers = now, now, now
}

func (b *belongings) hasRoom(item ItemID) bool { return b.bag[item] < MaxStack }

func (b *belongings) find(item ItemID, now int64) {
	b.bag[item]++
	earn(&b.found, 1)
	b.changed = now
}

func (b *belongings) use(item ItemID, now int64) {
	b.bag[item]--
	earn(&b.used, 1)
	b.changed = now
}

// savedBelongings is their part of a save. It names the items, so the table may be reordered.
type savedBelongings struct {
	ID       heroID         `json:"id,string,omitempty"`
	Bag      map[string]int `json:"bag,omitempty"`
	Found    int32          `json:"found,omitempty"`
	Used     int32          `json:"used,omitempty"`
	Sent     uint32         `json:"sent,omitempty"`
	Parcels  []savedParcel  `json:"parcels,omitempty"`
	Receipts []receipt      `json:"receipts,omitempty"`
}

type savedParcel struct {
	Number uint32 `json:"number"`
	To     heroID `json:"to,string"`
	Item   string `json:"item"`
}

func (b *belongings) save() savedBelongings {
	s := savedBelongings{ID: b.id, Found: b.found, Used: b.used, Sent: b.sent, Receipts: b.receipts}
	if b.bag != (Bag{}) {
		s.Bag = map[string]int{}
	}
	for id, count := range b.bag {
		if count > 0 {
			s.Bag[items[id].Name] = int(count)
		}
	}
	for _, p := range b.parcels {
		s.Parcels = append(s.Parcels, savedParcel{p.number, p.to, p.item.Table().Name})
	}
	return s
}

// load refuses what it cannot keep, since the next save would lose it.
func (s *savedBelongings) load() (b belongings, err error) {
	if len(s.Parcels) > maxParcels || len(s.Receipts) > maxReceipts {
		return b, fmt.Errorf("it has more than %d parcels or %d receipts", maxParcels, maxReceipts)
	}
	b = belongings{id: s.ID, found: s.Found, used: s.Used, sent: s.Sent, receipts: s.Receipts}
	for name, count := range s.Bag {
		item, err := parseItem(name)
		if err != nil {
			return b, err
		}
		if count < 0 || count > MaxStack {
			return b, fmt.Errorf("it has %d of %s, and a bag holds 0 to %d", count, name, MaxStack)
		}
		b.bag[item] = uint8(count)
	}
	var last uint32
	for _, p := range s.Parcels {
		item, err := parseItem(p.Item)
		if err != nil {
			return b, err
		}
		if p.Number <= last || p.Number > s.Sent || s.ID == 0 || p.To == 0 || p.To == s.ID {
			return b, errors.New("a parcel has a wrong number or receiver")
		}
		last, b.parcels = p.Number, append(b.parcels, parcel{p.Number, p.To, item})
	}
	return b, nil
}

func parseItem(name string) (ItemID, error) {
	id := slices.IndexFunc(items[:], func(row Item) bool { return row.Name == name })
	if id < 0 {
		return 0, fmt.Errorf("there is no item %.24q", name)
	}
	return ItemID(id), nil
}
