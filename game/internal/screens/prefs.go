package screens

import (
	"log/slog"
	"strings"

	"github.com/retick/retick/game/internal/settings"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session"
	"github.com/retick/retick/netplay/world"
)

const maxAddressLength = 300

// prefs are the player's choices: the stored settings, the flags, and what the menus have changed.
//
// Invariants: launch has no Entry. After commit, its Name and Server are the two fields' texts.
// Only what is changed is stored, so a flag or another window's change is never overwritten.
type prefs struct {
	launch        ebitenrun.Launch
	name, server  ui.Field
	volume, shake settings.Percent
	mute          bool
	needsName     bool   // before playing with others
	hero          string // last played in the open world
	switches      world.Switches

	unsaved error // of the last change that the player asked for
}

func newPrefs(launch ebitenrun.Launch, saved *settings.Settings, switches world.Switches) prefs {
	launch.Entry, launch.Referee = session.Entry{}, false // the flag is for the room that the flags create
	return prefs{
		launch: launch, volume: saved.Volume, shake: saved.Shake, mute: saved.Mute, hero: saved.Hero, switches: switches,
		name:   ui.Field{Text: launch.Name, Placeholder: "Your name", Limit: lobby.MaxNameLength},
		server: ui.Field{Text: launch.Server, Placeholder: session.DefaultServer, Limit: maxAddressLength, Whole: true},
	}
}

func (p *prefs) nameItem() ui.Item {
	return ui.Item{Label: "Name", Field: &p.name, Hint: "What the other players see."}
}

// nameless reports whether the player is yet to be asked for a name.
func (p *prefs) nameless() bool { return p.needsName && strings.TrimSpace(p.name.Text) == "" }

// commit takes in what has been typed. It returns, once, why a change could not be stored.
func (p *prefs) commit() (unsaved error) {
	p.launch.Server = strings.TrimSpace(p.server.Text)
	if name := strings.TrimSpace(p.name.Text); name != strings.TrimSpace(p.launch.Name) {
		p.launch.Name = name
		if isDefault(p.launch.Profile) { // the stored name is that profile's
			p.store(func(s *settings.Settings) { s.Name = name })
		}
	}
	unsaved, p.unsaved = p.unsaved, nil
	return unsaved
}

// keepServer makes a server the one to use next time.
func (p *prefs) keepServer(server string) {
	p.launch.Server, p.server.Text = server, server
	remember(func(s *settings.Settings) { s.Server = server })
}

func (p *prefs) keepHero(hero string) {
	p.hero = hero
	remember(func(s *settings.Settings) { s.Hero = hero })
}

func (p *prefs) setDelay(delay netplay.Delay) {
	p.launch.Delay = delay
	p.store(func(s *settings.Settings) { s.Delay = delay })
}

func (p *prefs) toggleDirect() {
	p.launch.Direct = !p.launch.Direct
	p.store(func(s *settings.Settings) { s.Direct = p.launch.Direct })
}

func (p *prefs) toggleMute() {
	p.mute = !p.mute
	p.store(func(s *settings.Settings) { s.Mute = p.mute })
}

// profileNote names the profile in use, unless that is the default one.
func (p *prefs) profileNote() string {
	if isDefault(p.launch.Profile) {
		return ""
	}
	return "Profile: " + strings.Join(strings.Fields(p.launch.Profile), " ")
}

// store saves a change that the player has asked for, who is therefore told of a failure.
func (p *prefs) store(change func(*settings.Settings)) (stored bool) {
	p.unsaved = settings.Update(change)
	return p.unsaved == nil
}

// remember saves a change that the player has not asked for, so a failure is only logged.
func remember(change func(*settings.Settings)) {
	if err := settings.Update(change); err != nil {
		slog.Warn("cannot save the settings", "reason", err)
	}
}
