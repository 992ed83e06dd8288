//go:build !js

package screens

import (
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/worldsession"
)

// hostRequest runs the open world in this process.
type hostRequest struct {
	options, passphrase string
	leash               bool
	alone               bool // it opens no room
}

// newHosting chooses how to host a world.
func newHosting(n *nav, hero rules.HeroID) screen {
	companion, passphrase := wilds.Companion(hero+1)%(wilds.Companions-1)+1, passphraseField("None")
	leash, open := false, true
	return newForm(n, "world-host", func(*ui.Input) []ui.Item {
		r := hostRequest{options: hero.Table().Name + "+" + companion.String(), passphrase: passphrase.Text, leash: leash, alone: !open}
		return []ui.Item{
			{Label: "Host", Hint: "Your world resumes where you left it.", Press: n.asking(r)},
			{Label: "Companion", Value: companion.String(), Hint: companionHint, Turn: turning(&companion, wilds.Companions)},
			toggle("Open to friends", &open, "They find it on this network, or join by its code."),
			toggle("Leash", &leash, "Pulls a friend who strays back to you."),
			{Label: "Passphrase", Field: passphrase, Hint: "With one, nobody can join without it."},
			n.closing("Back", nil),
		}
	}, func(s *ui.Sheet, menu *ui.Menu) { drawForm(s, "Host a world", menu) })
}

func (r hostRequest) carryOut(a *App) {
	launch, how, game := a.prefs.launch, worldsession.Hosting{Options: r.options}, wilds.Game()
	launch.Entry.Passphrase = r.passphrase
	if r.leash {
		game = wilds.Leashed()
	}
	if !r.alone {
		how.Servers = []string{launch.Address()}
	}
	if !r.alone && !launch.Loopback {
		own, err := a.network.host()
		a.notices.tell(err)
		if err == nil {
			how.Servers = append(how.Servers, own)
		}
	}
	a.beginVisit(r, lobby.Visit{}, func(input func() wilds.Input) *worldSession { return ebitenrun.HostWorld(game, launch, how, input) })
}
