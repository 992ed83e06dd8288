//go:build !js

package screens

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
)

// traveller opens a window whose profile has a hero for hosted worlds.
func (t *table) traveller(name, hero string) *player {
	dir, _ := os.UserConfigDir()
	dir = filepath.Join(dir, "retick", wilds.Name)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "hero-"+profileKey(name)+".save"), []byte(hero), 0o600); err != nil {
		t.Fatal(err)
	}
	p := t.open(ebitenrun.Launch{Name: name, Profile: name, Server: t.server})
	t.Cleanup(func() {
		if p.visit != nil {
			p.leaveWorld()
		}
	})
	return p
}

// meets waits until two players are in a world, and each knows of the other.
func (p *player) meets(other *player) {
	p.t.Helper()
	for _, q := range []*player{p, other} {
		q.until("a second in company", func() bool { return q.visit.updated && len(q.visit.view.World.Members) == 2 })
	}
}

func TestAFriendJoinsAHostedWorldByARoomsCodeAndIsGivenAnItem(t *testing.T) {
	table := onlineTable(t)
	ada, bo := table.traveller("Ada", `{"version":3,"bag":{"Fang":2}}`), table.traveller("Bo", `{"version":1,"hero":"Rime","coins":7}`)
	ada.choose("Open world", "Host a world")
	ada.focus("Passphrase")
	ada.update(ui.Input{Typed: "sesame"})
	ada.choose("Host")
	ada.await("world")
	ada.until("the room", func() bool { return firstOpen(ada.visit.view.Rooms) != nil })
	code := firstOpen(ada.visit.view.Rooms).Code()

	bo.choose("Play online", "Join a room")
	bo.update(ui.Input{Typed: code, Actions: ui.Accept})
	bo.await("passphrase")
	bo.update(ui.Input{Typed: "sesame", Actions: ui.Accept})
	bo.await("world")
	ada.meets(bo)
	if hero := bo.visit.view.World.Hero; hero.Coins != 7 || ada.visit.view.World.Hero.Companion == wilds.NoCompanion {
		t.Errorf("Bo has %+v, and Ada the companion %v", hero.Progress, ada.visit.view.World.Hero.Companion)
	}

	ada.press(ui.Back)
	ada.expect("world-menu", "Code "+code, "Players: 2 of 8")
	ada.choose("Bag", "Fang", "Give to Bo")
	bo.awaitNotice("Fang from Ada")
	bo.until("the fang", func() bool { return bo.visit.view.World.Hero.Bag == wilds.Bag{wilds.Fang: 1} })
	ada.choose("Back", "Back", "Invite friends")
	ada.expect("world-invite", "Code "+code, "Remove Bo")
	ada.choose("Back", "Leave the world", "Close the world")
	bo.await("message")
	bo.expect("message", "The host has left", "saved on this device")
	ada.awaitNotice("Your world and your hero are saved.")
}

func TestAWorldIsHostedByItsFlags(t *testing.T) {
	table := onlineTable(t)
	cfg, err := configured("--host", "--hero", "rime", "--passphrase", "sesame", "--name", "Ada", "--server", table.server, "--loopback")
	if err != nil {
		t.Fatal(err)
	}
	ada := &player{New(cfg), table}
	table.players = append(table.players, ada)
	defer ada.leaveWorld()
	ada.await("world")
	ada.until("the room", func() bool { return firstOpen(ada.visit.view.Rooms) != nil })
	if hero, room := describeWorld(ada.visit, ada.chat).Hero, firstOpen(ada.visit.view.Rooms); hero != "Rime" || !room.Roster().Locked {
		t.Errorf("%s hosts %+v", hero, room.Roster())
	}
}

// generous rules give each newcomer a tonic.
type generous struct {
	world.Rules[wilds.Hero, wilds.Look]
}

func (r generous) Join(p *world.Player[wilds.Hero], options string, _ []byte) error {
	return r.Rules.Join(p, options, []byte(`{"version":3,"bag":{"Tonic":1}}`))
}

func TestAGiftArrivesInAServersWorldToo(t *testing.T) {
	game := wilds.Game()
	game.Rules = func(seed uint64, random rng.Source) world.Rules[wilds.Hero, wilds.Look] {
		return generous{wilds.Game().Rules(seed, random)}
	}
	table := onlineTable(t, server.World(game))
	ada, bo := table.atGate("Ada", "ada", ""), table.atGate("Bo", "bo", "")
	ada.choose("Enter")
	bo.choose("Enter")
	ada.await("world")
	ada.meets(bo)
	ada.press(ui.Back)
	ada.choose("Bag", "Tonic", "Give to Bo")
	bo.until("the tonic", func() bool { return bo.visit.view.World.Hero.Bag[wilds.Tonic] == 2 })
	ada.await("bag") // the item's own menu closes once there is none left
	ada.until("nothing in transit", func() bool { return ada.visit.view.World.Hero.InTransit == wilds.Bag{} })
	ada.expect("bag", "It is empty")
}
