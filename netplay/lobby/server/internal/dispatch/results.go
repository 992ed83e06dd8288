package dispatch

import (
	"cmp"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/players"
	"github.com/retick/retick/netplay/lobby/server/internal/ratings"
	"github.com/retick/retick/netplay/lobby/server/internal/room"
	"github.com/retick/retick/netplay/lobby/server/results"
)

// storeResults stores a room's decided match, if it has one, and only then shows the results. The
// decision is one write, and each later one is safe to repeat. So any node may start this again from
// the top, as each sweep does until it is done.
func (d *Rooms) storeResults(code string) {
	// One at a time on a node, or a slower call would put a result back in the outbox that has just left it.
	d.storing.Do(code, func() (any, error) {
		d.storeOnce(code)
		return nil, nil
	})
}

func (d *Rooms) storeOnce(code string) {
	r := d.Replica.Get(code).Room
	if r == nil || r.Ranked == nil || !r.Ranked.Decided {
		return
	}
	shown, err := d.storeMatch(r)
	if err != nil {
		d.errorLog.Do(func() { d.cfg.Log.Error("cannot store a result yet", "room", code, "reason", err) })
		return
	}
	var first bool
	err = d.change(code, wire.NoRoom, func(current *room.Room) error {
		first = current.ShowResults(r.Match.Ranked, shown, time.Now())
		return nil
	})
	if err == nil && first {
		d.cfg.Log.Info("match ranked", "room", code, "match", r.Match.Ranked, "results", shown)
		d.Results.Add(1)
	}
}

// storeMatch counts a match in its players' profiles and, unless it is unrated, puts it in the history and the outbox.
func (d *Rooms) storeMatch(r *room.Room) (shown []wire.Result, err error) {
	match := results.Match{ID: r.Match.Ranked, Game: r.Game, Version: r.Version, Queue: r.Ranked.Queue, Ended: time.Now().UTC().Truncate(time.Second)}
	for _, p := range r.Ranked.Players {
		id, err := d.cfg.Players.Current(d.ctx, cmp.Or(p.Player, players.Guest(p.Profile).ID))
		if err != nil {
			return nil, err
		}
		counted, err := d.Ratings.Count(d.ctx, ratings.Played{
			Key: p.Profile, Player: id, Name: cmp.Or(p.OwnName, p.Name), Game: r.Game, Queue: r.Ranked.Queue, Match: r.Match.Ranked,
			Outcome: p.Outcome, Games: r.Ranked.Games(p, r.Spec.Teams()),
		})
		if err != nil {
			return nil, err
		}
		shown = append(shown, wire.Result{Member: p.Member, Player: id, Name: p.Name, Outcome: counted.Outcome, Rating: counted.Rating, Change: counted.Change})
		match.Season = counted.Season.Number()
		match.Players = append(match.Players, results.Player{
			ID: id, Name: cmp.Or(p.OwnName, p.Name), Seat: int(p.Seats.First()), Outcome: results.Outcome(counted.Outcome), Rating: counted.Rating, Change: counted.Change,
		})
	}
	if shown[0].Outcome == wire.Unrated {
		return shown, nil
	}
	match, err = d.cfg.History.AddResult(d.ctx, r, match)
	if err != nil {
		return nil, err
	}
	return shown, d.cfg.Outbox.Add(d.ctx, match)
}
