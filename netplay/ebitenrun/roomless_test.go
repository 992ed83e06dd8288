//go:build !js

package ebitenrun

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/datagram"
	"github.com/retick/retick/netplay/serverless"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/netplay/words/russian"
)

func TestTheScreensOfAGameWithNoServer(t *testing.T) {
	s := newSite(t)
	var ends [2]atomic.Pointer[datagram.Transport]
	var online atomic.Bool
	finder := func(self netplay.PeerID) session.Finder {
		return serverless.Finder(func(context.Context, session.Request) (serverless.Links, error) {
			if !online.Load() {
				return serverless.Links{}, errors.New("нет сети")
			}
			end, err := datagram.New(self, 2, func(to netplay.PeerID, data []byte) {
				if other := ends[to].Load(); other != nil {
					go other.Deliver(self, bytes.Clone(data))
				}
			})
			ends[self].Store(end)
			return serverless.Links{Transport: end, Self: self, Machines: 2, Wake: end.Wake(), Close: end.Close}, err
		})
	}
	bo := handOf(s, withTouch, s.seatWith(func(p *person) {
		p.launch.Finder, p.app.Style = finder(1), &Style{Language: russian.Language}
	}, "--name", "Боря"))
	offers := func(screen Screen, want ...string) {
		t.Helper()
		bo.sees(screen)
		var got []string
		for _, c := range bo.centre().Choices {
			if c.action != watchReplay {
				got = append(got, c.Phrase)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("screen %d offers %q, want %q", screen, got, want)
		}
	}
	offers(ErrorScreen, "Try again", "Play on this machine")
	online.Store(true)
	bo.use("Try again")
	offers(RoomScreen, "Play on this machine")
	bo.reads("Waiting for players")

	ann := s.seatWith(func(p *person) { p.launch.Finder = finder(0) }, "--name", "Аня")
	bo.others, ann.holds[0] = []*person{ann}, 1
	bo.reads("%s wins", "Аня")
	bo.reads("Play again")
	offers(ResultScreen, "Play again", "Leave")
	ann.holds[0] = 0
	bo.use("Play again")
	ann.pick(s, "Play again", bo.person)
	bo.until("the rematch runs", func() bool { return bo.view.Match == 2 && bo.view.Stage == Running })

	bo.use("Menu")
	bo.use("Leave the match")
	offers(ErrorScreen, "Play online", "Play on this machine")
	ann.read(s, "Боря left, which forfeits", bo.person)
	bo.use("Play online")
	ann.pick(s, "Wait for another player", bo.person)
	bo.until("they meet again", func() bool { return ann.view.Match == 3 && bo.view.Stage == Running })
}
