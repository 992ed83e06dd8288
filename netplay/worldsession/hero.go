package worldsession

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/hosted"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/netplay/worldsession/internal/savefile"
)

// ErrInUse reports a hero that another window on this machine has in a hosted world.
var ErrInUse = savefile.ErrInUse

// localHero is the hero that this machine takes into hosted worlds.
//
// Invariant: saved is what the file holds once no write is under way, and no other session writes it.
type localHero struct {
	visitor
	options string // for the rules

	file  *savefile.File // nil until it is open
	saved []byte
	err   error // of the write that failed, after which there is no other
}

// fileName names a profile's file of some kind. The profile's name must have been checked.
func (v *visitor) fileName(kind string) string {
	return kind + "-" + cmp.Or(strings.ToLower(strings.Join(strings.Fields(v.launch.Profile), " ")), "default")
}

func (h *localHero) open(ctx context.Context) (err error) {
	h.file, h.saved, err = savefile.Open(ctx, h.game, h.fileName("hero"), hosted.MaxSaveSize)
	return err
}

func (h *localHero) write(data []byte) error {
	h.err = h.file.Write(data)
	if h.err == nil {
		h.saved = data
	}
	return h.err
}

// close is as a place's.
func (h *localHero) close(reason error) (saved bool, err error) {
	if h.file == nil {
		return false, reason
	}
	h.file.Close()
	if errors.Is(reason, hosted.ErrBadHero) {
		reason = fmt.Errorf("%w. Its save, which is unchanged, is in %s", reason, h.file.Where())
	}
	return h.err == nil, cmp.Or(h.err, reason)
}

// visit begins one. check is called with each update, and may end it.
func (h *localHero) visit(to netplay.Transport, wake <-chan struct{}, check func(now time.Time, heard bool) error) (link, error) {
	if h.err != nil {
		return nil, h.err
	}
	guest, err := hosted.NewGuest(to, rand.Uint32(), hosted.Entry{Game: h.game, Version: h.version, Name: h.launch.Name, Options: h.options, Saved: h.saved})
	if err != nil {
		return nil, err
	}
	return &guestLink{Guest: guest, hero: h, wake: wake, check: check, written: make(chan error, 1)}, nil
}

// guestLink is a visit to a host, whose saves it writes in the background.
//
// Invariant: the host hears that a save is stored only after its write has succeeded.
type guestLink struct {
	*hosted.Guest
	hero  *localHero
	wake  <-chan struct{}
	check func(now time.Time, heard bool) error
	heard bool // since the last update

	writing bool
	save    hosted.Save // that is being written
	written chan error
}

func (l *guestLink) Wake() <-chan struct{} { return l.wake }

func (l *guestLink) Receive() (netplay.Packet, bool) {
	p, ok := l.Guest.Receive()
	l.heard = l.heard || ok
	return p, ok
}

func (l *guestLink) update(now time.Time) error {
	select {
	case err := <-l.written:
		l.writing = false
		if err != nil {
			return err
		}
		l.Stored(l.save)
	default:
	}
	if !l.writing {
		l.writeNext()
	}
	heard := l.heard
	l.heard = false
	if err := cmp.Or(l.Update(now), l.check(now, heard)); err != nil {
		return err
	}
	if !l.Up(world.ServerPeer) { // what was on its way is lost, so the visit cannot go on
		return world.ErrSilent
	}
	return nil
}

func (l *guestLink) writeNext() {
	l.save, l.writing = l.TakeSave()
	if l.writing {
		go func() { l.written <- l.hero.write(l.save.Data) }()
	}
}

// Close returns once the last save that has come is written.
func (l *guestLink) Close() {
	if l.writing {
		<-l.written
	}
	if save, ok := l.TakeSave(); ok && l.hero.err == nil {
		_ = l.hero.write(save.Data) // the hero keeps the error
	}
}
