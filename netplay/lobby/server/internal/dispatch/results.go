package dispatch

import (
	"cmp"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/ratings"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
)

// storeResults counts a room's decided match, if it has one, in its players' profiles, and
// only then shows the results. The decision is one write, and a profile counts a match once.
// So any node may start this again from the top, as each sweep does until it is done.
func (d *Rooms) storeResults(code string) {
	r := d.Replica.Get(code).Room
	if r == nil || r.Ranked == nil || !r.Ranked.Decided {
		return
	}
	var results []wire.Result
	for _, p := range r.Ranked.Players {
		counted, err := d.Ratings.Count(d.ctx, ratings.Played{
			Key: p.Profile, Name: cmp.Or(p.OwnName, p.Name), Game: r.Game, Queue: r.Ranked.Queue, Match: r.Match.Ranked,
			Outcome: p.Outcome, Games: r.Ranked.Games(p, r.Spec.Teams()),
		})
		if err != nil {
			d.errorLog.Do(func() { d.cfg.Log.Error("cannot store a result yet", "room", code, "reason", err) })
			return
		}
		results = append(results, wire.Result{Member: p.Member, Name: p.Name, Outcome: counted.Outcome, Rating: counted.Rating, Change: counted.Change})
	}
	var first bool
	err := d.change(code, wire.NoRoom, func(current *room.Room) error {
		first = current.ShowResults(r.Match.Ranked, results, time.Now())
		return nil
	})
	if err == nil && first {
		d.cfg.Log.Info("match ranked", "room", code, "match", r.Match.Ranked, "results", results)
		d.Results.Add(1)
	}
}
