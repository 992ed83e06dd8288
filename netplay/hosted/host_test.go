package hosted_test

import (
	"errors"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/hosted"
	"github.com/retick/retick/netplay/internal/toyworld"
	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
)

const frame = time.Second / 30

// rig is a host and its guests, on virtual time.
type rig struct {
	*testing.T
	*hosted.Host
	own, network *netsim.Network
	now          time.Time
	saves        [][]byte // of the world
	guests       []*guest
}

type guest struct {
	*hosted.Guest
	client *world.Client[toyworld.Hero, toyworld.Input, toyworld.Look]
	disk   string
	err    error
}

func newRig(t *testing.T, saved []byte) *rig {
	r := &rig{T: t, own: netsim.NewNetwork(netsim.Link{}, 1), network: netsim.NewNetwork(netsim.Link{RTT: 2 * frame}, 1), now: time.Unix(0, 0)}
	var err error
	r.Host, err = hosted.NewHost(toyworld.Game, saved, rng.New(uint64(len(saved))), r.own.Connect(world.ServerPeer))
	if err != nil {
		t.Fatal(err)
	}
	r.Listen(r.network.Connect(world.ServerPeer))
	return r
}

// visit enters with some gold, and digs up to more.
func (r *rig) visit(link netplay.Transport, saved string, gold int64) *guest {
	g, err := hosted.NewGuest(link, uint32(len(r.guests)), hosted.Entry{Game: toyworld.Game.Name, Version: toyworld.Game.Version(), Saved: []byte(saved)})
	if err != nil {
		r.Fatal(err)
	}
	client, _ := world.NewClient(toyworld.Game, g, func() toyworld.Input { return toyworld.Input{Gold: gold} })
	r.guests = append(r.guests, &guest{Guest: g, client: client, disk: saved})
	r.run(time.Second)
	return r.guests[len(r.guests)-1]
}

func (r *rig) run(length time.Duration) {
	for range length / frame {
		r.now = r.now.Add(frame)
		r.own.Advance(frame)
		r.network.Advance(frame)
		if save := r.Update(r.now); save != nil {
			r.saves = append(r.saves, save)
		}
		for _, g := range r.guests {
			if g.err != nil {
				continue
			}
			g.err = errors.Join(g.client.Update(r.now), g.Update(r.now))
			if save, ok := g.TakeSave(); ok {
				g.disk = string(save.Data)
				g.Stored(save)
			}
		}
	}
}

func TestAWorldIsSavedEachMinuteAndOnClosingAndResumes(t *testing.T) {
	r := newRig(t, nil)
	g := r.visit(r.network.Connect(1), "5", 1e6)
	r.run(2 * time.Minute)
	if len(r.saves) != 3 {
		t.Errorf("in two minutes it was saved %d times, with the first", len(r.saves))
	}
	last := r.Close()
	r.run(time.Second)
	if !errors.Is(g.err, hosted.ErrHostLeft) {
		t.Errorf("the guest was told %v", g.err)
	}
	next := newRig(t, last)
	view := next.visit(next.own.Connect(1), g.disk, 0).client.View()
	if view.Seed != g.client.View().Seed || view.Hero.Gold < 3000 || view.Hero.Story != view.Hero.Gold-5 {
		t.Errorf("it came back with the seed %d and %+v", view.Seed, view.Hero)
	}
}

func TestSevenGuestsFillItButTheHostStillHasAPlace(t *testing.T) {
	r := newRig(t, nil)
	for peer := range netplay.PeerID(7) {
		r.visit(r.network.Connect(peer+1), "0", 0)
	}
	if g := r.visit(r.network.Connect(8), "0", 0); !errors.Is(g.err, hosted.ErrFull) {
		t.Errorf("the eighth guest was told %v", g.err)
	}
	if members := r.visit(r.own.Connect(1), "0", 0).client.View().Members; len(members) != hosted.MaxPlayers {
		t.Errorf("the host's player sees %v", members)
	}
	r.guests[0].client.Leave()
	r.guests[1].err = errors.New("killed")
	r.run(11 * time.Second)
	if members := r.guests[2].client.View().Members; !errors.Is(r.guests[0].err, world.ErrLeft) || len(members) != hosted.MaxPlayers-2 {
		t.Errorf("after one left with %v and one fell silent, there are %v", r.guests[0].err, members)
	}
}

func TestEachVisitStartsFromTheSaveThatItBrings(t *testing.T) {
	r := newRig(t, nil)
	link := r.network.Connect(1)
	r.visit(link, "1", 9).err = errors.New("gone to another host")
	g := r.visit(link, "50", 0)
	if view := g.client.View(); g.disk != "50" || view.Hero.Gold != 50 || len(view.Members) != 1 {
		t.Errorf("it has %q on its disk, and sees %+v", g.disk, view)
	}
}

func TestWhatIsDamagedIsRefusedWithItsCause(t *testing.T) {
	r := newRig(t, nil)
	link := r.network.Connect(1)
	for kind := range byte(6) {
		for size := range 12 {
			link.Send(world.ServerPeer, netplay.Reliable, append([]byte{kind}, strings.Repeat("\xff", size)...))
		}
	}
	r.run(time.Second)
	if g := r.visit(link, "lead", 0); !errors.Is(g.err, hosted.ErrBadHero) || !strings.Contains(g.err.Error(), `"lead"`) || g.disk != "lead" {
		t.Errorf("a bad hero gives %v, and leaves %q", g.err, g.disk)
	}
	if _, err := hosted.NewGuest(link, 1, hosted.Entry{Saved: make([]byte, hosted.MaxSaveSize+1)}); err == nil || !strings.Contains(err.Error(), strconv.Itoa(hosted.MaxSaveSize)) {
		t.Errorf("a huge hero gives %v", err)
	}
	for saved, cause := range map[string]string{
		"": "damaged", `{"format":1,"game":"toy","story":[-1]}`: "damaged", `{"format":2,"seed":[]}`: "newer", `{"format":1,"game":"other"}`: "another game",
	} {
		if _, err := hosted.NewHost(toyworld.Game, []byte(saved), rng.New(1), link); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("the world %q gives %v", saved, err)
		}
	}
}
