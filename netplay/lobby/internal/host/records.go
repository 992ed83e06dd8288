package host

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/retick/retick/netplay/lobby/internal/kv"
	"github.com/retick/retick/netplay/lobby/internal/realm"
)

// A game's name may hold anything, and a key only letters and digits.
func directoryKey(game string) string { return fmt.Sprintf("lines%x", sha256.Sum256([]byte(game))) }
func storyKey(game string) string     { return fmt.Sprintf("story%x", sha256.Sum256([]byte(game))) }

// errOvertaken is from a change that another's has made wrong.
var errOvertaken = errors.New("the record has gone to another")

// edit changes a record, and returns it as stored. change may run several times, and
// reports false to leave the record alone, which gives errOvertaken. Nil only reads.
func edit[R realm.Record](ctx context.Context, n *Node, bucket kv.Bucket, key string, change func(*R) bool) (*R, error) {
	entry, err := n.cfg.Update(ctx, bucket, kv.Entry{Key: key}, func(old []byte) ([]byte, error) {
		r, err := realm.Decode[R](old)
		switch {
		case err != nil || change == nil:
			return old, err
		case !change(r):
			return nil, errOvertaken
		}
		return realm.Encode(r), nil
	})
	if err != nil {
		return nil, err
	}
	return realm.Decode[R](entry.Value)
}

// relist drops the lines that have stopped from a world's directory, and lists one
// unless it is nil.
func (n *Node) relist(game string, l *realm.Listing) error {
	_, err := edit(n.ctx, n, n.cfg.Worlds, directoryKey(game), func(d *realm.Directory) bool {
		d.Prune(func(p realm.Place) bool {
			if p.Node != n.cfg.Node {
				return n.cfg.Running(p.Node)
			}
			n.mu.Lock()
			defer n.mu.Unlock()
			return n.lines[p.Run] != nil
		})
		return l == nil || d.List(*l)
	})
	return err
}
