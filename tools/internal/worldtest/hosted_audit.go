package worldtest

import (
	"encoding/json"
	"fmt"
	"slices"
)

// Each player of a hostedRun starts among monsters, strong enough to find items.
const (
	startingHero  = `{"version":3,"hero":"Kestrel","experience":60000,"left":{"x":15200,"health":700},"bag":{"Tonic":20,"Ember":20,"Waystone":20,"Plume":20,"Fang":20,"Scale":20}}`
	startingItems = 120
)

// savedHero is what docs/hosted-worlds.md says of a save. It is read apart from the rules' own code.
type savedHero struct {
	ID                string
	Bag               map[string]int
	Found, Used, Sent int
	Parcels           []struct {
		To     string
		Number int
	}
	Receipts []savedReceipt
}

type savedReceipt struct {
	From   string
	Number int
}

func readHero(disk []byte) (hero savedHero, err error) {
	err = json.Unmarshal(disk, &hero)
	return hero, err
}

// books are the sums of a hostedRun's saves.
type books struct{ held, inTransit, found, used, given, unfinished int }

// audit holds the disks to the promise: were every machine to lose power now, each item would
// be in one bag, or in one parcel that its receiver can still take.
func (p *hostedRun) audit() (b books, err error) {
	var heroes [runPlayers]savedHero
	for i := range heroes {
		heroes[i], err = readHero(p.players[i].disk)
		if err != nil {
			return b, err
		}
	}
	for _, hero := range heroes {
		b.found, b.used, b.given = b.found+hero.Found, b.used+hero.Used, b.given+hero.Sent
		b.unfinished += len(hero.Parcels) + len(hero.Receipts)
		for _, count := range hero.Bag {
			b.held += count
		}
		for _, parcel := range hero.Parcels {
			to := slices.IndexFunc(heroes[:], func(other savedHero) bool { return other.ID == parcel.To })
			if to >= 0 && !slices.Contains(heroes[to].Receipts, savedReceipt{hero.ID, parcel.Number}) {
				b.inTransit++
			}
		}
	}
	switch extra := b.held + b.inTransit + b.used - b.found - startingItems*runPlayers; {
	case extra > 0:
		return b, fmt.Errorf("items are duplicated: the saves have %d too many", extra)
	case extra < 0:
		return b, fmt.Errorf("items are lost: the saves have %d too few", -extra)
	}
	return b, nil
}
