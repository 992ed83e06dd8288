package worlds

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/retick/retick/netplay/lobby/internal/wire"
	"github.com/retick/retick/netplay/lobby/server/internal/worlds/record"
	"github.com/retick/retick/netplay/lobby/server/kv"
)

// A game's name may hold anything, and a key only letters and digits.
func directoryKey(game string) string { return fmt.Sprintf("lines%x", sha256.Sum256([]byte(game))) }
func storyKey(game string) string     { return fmt.Sprintf("story%x", sha256.Sum256([]byte(game))) }

// errSuperseded means that another node's write has made a change obsolete.
var errSuperseded = errors.New("another writer has taken over the record")

// edit changes a record, and returns it as stored. change may run several times, and
// reports false to leave the record alone, which gives errSuperseded. Nil only reads.
func edit[R record.Record](ctx context.Context, n *Node, bucket kv.Bucket, key string, change func(*R) bool) (*R, error) {
	entry, err := n.cfg.Update(ctx, bucket, kv.Entry{Key: key}, func(old []byte) ([]byte, error) {
		r, err := record.Decode[R](old)
		switch {
		case err != nil || change == nil:
			return old, err
		case !change(r):
			return nil, errSuperseded
		}
		return record.Encode(r), nil
	})
	if err != nil {
		return nil, err
	}
	return record.Decode[R](entry.Value)
}

// report counts a run's reports, if there are any, and returns the story.
func (n *Node) report(game string, reports []record.Report) (*record.Story, error) {
	var count func(*record.Story) bool
	var dropped bool
	if len(reports) > 0 {
		count = func(s *record.Story) bool {
			for _, r := range reports {
				dropped = !s.Count(r) || dropped
			}
			return true
		}
	}
	story, err := edit(n.ctx, n, n.cfg.Worlds, storyKey(game), count)
	if dropped {
		n.cfg.Log.Warn("dropped a report that is too old to be told from a repeat", "world", game)
	}
	return story, err
}

// relist drops the lines that have stopped from a world's directory, and lists one
// unless it is nil. The story first gets what those lines had yet to report.
func (n *Node) relist(game string, l *record.Listing) error {
	d, err := edit[record.Directory](n.ctx, n, n.cfg.Worlds, directoryKey(game), nil)
	if err != nil {
		return err
	}
	stopped := map[string]bool{}
	for _, listed := range d.Lines {
		if n.runs(listed.Place) {
			continue
		}
		// The checkpoint stays open, for a line that is only cut off.
		c, err := edit[record.Checkpoint](n.ctx, n, n.cfg.Lines, listed.Run, nil)
		if err == nil {
			_, err = n.report(game, c.Reports)
		}
		if errors.Is(err, wire.Unavailable) {
			return err
		}
		stopped[listed.Run] = true
	}
	_, err = edit(n.ctx, n, n.cfg.Worlds, directoryKey(game), func(d *record.Directory) bool {
		d.Prune(func(p record.Place) bool { return !stopped[p.Run] })
		return l == nil || d.List(*l)
	})
	return err
}

func (n *Node) runs(p record.Place) bool {
	if p.Node != n.cfg.Node {
		return n.cfg.Running(p.Node)
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.lines[p.Run] != nil
}

// ErrPlaying reports a hero that is in a line.
var ErrPlaying = errors.New("the hero is in a world")

// Hero returns what the rules last saved of a hero, or nil.
func (n *Node) Hero(ctx context.Context, key string) ([]byte, error) {
	hero, err := edit[record.Hero](ctx, n, n.cfg.Heroes, key, nil)
	if err != nil {
		return nil, err
	}
	return hero.Saved, nil
}

// Erase deletes a hero, unless it is in a line that runs. With its session gone, no checkpoint brings it back.
func (n *Node) Erase(ctx context.Context, key string) error {
	_, err := n.cfg.Update(ctx, n.cfg.Heroes, kv.Entry{Key: key}, func(old []byte) ([]byte, error) {
		hero, err := record.Decode[record.Hero](old)
		if err == nil && hero.In != nil && n.runs(*hero.In) {
			err = ErrPlaying
		}
		return nil, err
	})
	return err
}
