package ratings

import (
	"encoding/json"
	"math"
	"slices"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/glicko"
)

const (
	// format is the version of the stored record.
	format = 1
	// keptResults is how many of its latest matches a profile remembers, and so
	// will not count again.
	keptResults = 32
	// idlePeriod is the time without a match that counts as one rating period.
	idlePeriod = 24 * time.Hour
)

// profile is what is stored of a player in one game. Package players gives its key.
type profile struct {
	Format int    `json:"format"`
	Game   string `json:"game"`
	Name   string `json:"name"`
	// Player is empty in the record of a guest who has not played since there are IDs.
	Player string            `json:"player,omitempty"`
	Queues map[string]Record `json:"queues"`
	// Earlier holds each queue's records of the seasons before that in Queues.
	Earlier map[string][]Record `json:"earlier,omitempty"`
	Recent  []Result            `json:"recent"`
}

// Record is a profile's history in one season of a ranked queue.
type Record struct {
	Season   Season        `json:"season,omitempty"`
	Rating   glicko.Rating `json:"rating"`
	Wins     int           `json:"wins"`
	Losses   int           `json:"losses"`
	Draws    int           `json:"draws"`
	PlayedAt time.Time     `json:"playedAt"`
}

type Result struct {
	Match   string       `json:"match"`
	Queue   string       `json:"queue"`
	Outcome wire.Outcome `json:"outcome"`
	Rating  int          `json:"rating"`
	Change  int          `json:"change"`
	Season  Season       `json:"season,omitempty"`
}

// decode reads a record. Nil is a profile that has not played. One of another
// format gives [wire.BadVersion].
func decode(data []byte) (*profile, error) {
	if data == nil {
		return &profile{Format: format, Queues: map[string]Record{}}, nil
	}
	p := new(profile)
	err := json.Unmarshal(data, p)
	if p.Format != format {
		return nil, wire.BadVersion
	}
	return p, err
}

// rating returns the profile's rating in a queue, as uncertain as it is by now. A new season
// keeps its value, for fair first matches, and makes it as uncertain as a newcomer's.
func (p *profile) rating(queue string, season Season, now time.Time) glicko.Rating {
	record, played := p.Queues[queue]
	rating := glicko.New()
	switch {
	case played && record.Season >= season:
		rating = record.rating(now)
	case played:
		rating.Value = record.Rating.Value
	}
	return rating
}

func (r Record) rating(now time.Time) glicko.Rating {
	return r.Rating.Idle(float64(now.Sub(r.PlayedAt) / idlePeriod))
}

// count adds a match, unless it has been counted, and returns its result.
func (p *profile) count(match, queue string, season Season, outcome wire.Outcome, games []glicko.Game, now time.Time) Result {
	if i := slices.IndexFunc(p.Recent, func(r Result) bool { return r.Match == match }); i >= 0 {
		return p.Recent[i]
	}
	before := p.rating(queue, season, now)
	if outcome == wire.Unrated {
		return Result{match, queue, outcome, round(before.Value), 0, season}
	}
	record := p.recordFor(queue, season)
	switch outcome {
	case wire.Won:
		record.Wins++
	case wire.Drew:
		record.Draws++
	default:
		record.Losses++
	}
	record.Rating, record.PlayedAt = before.After(games...), now
	result := Result{match, queue, outcome, round(record.Rating.Value), round(record.Rating.Value) - round(before.Value), record.Season}
	p.Queues[queue], p.Recent = record, append(p.Recent[max(len(p.Recent)+1-keptResults, 0):], result)
	return result
}

// recordFor returns a queue's record in a season. It first puts that of an earlier one aside.
func (p *profile) recordFor(queue string, season Season) Record {
	record, played := p.Queues[queue]
	if played && record.Season >= season {
		return record
	}
	if played && p.Earlier == nil {
		p.Earlier = map[string][]Record{}
	}
	if played {
		p.Earlier[queue] = append(p.Earlier[queue], record)
	}
	return Record{Season: season}
}

func round(x float64) int { return int(math.Round(x)) }
