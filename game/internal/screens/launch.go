package screens

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/settings"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/session"
)

// Configure reads the stored settings, and then the flags or the page's query.
func Configure(flags *flag.FlagSet) (cfg Config, err error) {
	var saved settings.Settings
	saved, cfg.SettingsErr = settings.Load()
	cfg.Settings, cfg.NeedsName = &saved, true
	cfg.Launch = ebitenrun.Launch{Name: saved.Name, Server: saved.Server, Delay: saved.Delay, Direct: saved.Direct}
	launch := &cfg.Launch
	flags.BoolVar(&cfg.LateJoin, "late-join", false, "with --create, let newcomers take open seats in mid-match")
	ready := flags.Bool("ready", false, "be ready for every match, without choosing Ready")
	status := flags.Bool("status", false, "print what is on screen to standard output, as lines of JSON")
	destination := cfg.defineWorld(flags)
	if err := launch.Parse(flags); err != nil {
		return cfg, err
	}
	if cfg.World, err = destination(); err != nil {
		return cfg, err
	}
	if *status {
		cfg.Status = os.Stdout
	}
	named := false
	flags.Visit(func(f *flag.Flag) { named = named || f.Name == "name" })
	if !named && !isDefault(launch.Profile) {
		launch.Name = strings.TrimSpace(launch.Profile)
	}
	launch.Staging = !*ready
	if queued(launch.Entry) {
		launch.Entry.Text = strings.ToLower(strings.TrimSpace(launch.Entry.Text))
	}
	if launch.LocalPlayers > MaxPlayers {
		return cfg, fmt.Errorf("at most %d players can share a keyboard", MaxPlayers)
	}
	_, err = cfg.spec()
	return cfg, err
}

// defineWorld adds the open world's flags. Once they are parsed, its result says
// where they lead, if anywhere.
func (cfg *Config) defineWorld(flags *flag.FlagSet) func() (*lobby.Visit, error) {
	enter := flags.Bool("world", false, "enter the open world")
	flags.BoolVar(&cfg.Zone, "zone", false, "enter zone rounds, in place of the open world")
	flags.BoolVar(&cfg.Host, "host", false, "host a world for friends")
	line := flags.String("line", "", "enter the open world in the line of this `NUMBER`")
	hero := flags.String("hero", "", "enter the open world as the hero of this `NAME`")
	flags.BoolVar(&cfg.Switches.NoPrediction, "no-prediction", false, "in the open world, show your hero where the server last put it")
	flags.BoolVar(&cfg.Switches.NoInterpolation, "no-interpolation", false, "in the open world, show the others as of the newest update")
	flags.BoolVar(&cfg.Switches.NoCompensation, "no-compensation", false, "in the open world, judge your attacks with no lag compensation")
	return func() (_ *lobby.Visit, err error) {
		l, visit := &cfg.Launch, &lobby.Visit{Options: strings.TrimSpace(*hero)}
		switch {
		case !*enter && !cfg.Zone && !cfg.Host && *line == "" && visit.Options == "":
			return nil, nil
		case l.Entry.Way != session.Create || l.Entry.Text != "":
			return nil, errors.New("world, zone, host, line and hero are for the open world: give none of create, join, watch, queue and replay with them")
		case cfg.Host && inBrowser:
			return nil, errors.New("a browser cannot host a world: use the desktop game")
		case cfg.Host && (cfg.Zone || *line != ""):
			return nil, errors.New("a hosted world has no lines and no zone rounds: give neither with host")
		case !cfg.Host && l.Entry.Passphrase != "":
			return nil, errors.New("a server's world has no passphrase: give one with host, create, join or watch")
		case l.LocalPlayers > 1:
			return nil, errors.New("the open world takes one player a window")
		case visit.Options != "":
			if _, err := rules.ParseHero(visit.Options); err != nil {
				return nil, err
			}
		}
		visit.Line, err = parseLine(*line)
		return visit, err
	}
}

// isDefault reports whether a name is that of the profile which the settings describe.
func isDefault(profile string) bool {
	profile = strings.TrimSpace(profile)
	return profile == "" || strings.EqualFold(profile, "default")
}

// spec returns the kind of room that the launch creates, or queues for.
func (cfg *Config) spec() (lobby.RoomSpec, error) {
	entry := cfg.Launch.Entry
	if !queued(entry) {
		if entry.Way != session.Create {
			entry.Text = ""
		}
		options, err := rules.ParseOptions(entry.Text)
		spec := roomSpec(options, cfg.LateJoin)
		spec.Referee = cfg.Launch.Referee
		return spec, err
	}
	var known []string
	for _, queue := range rules.Queues() {
		if queue.Name == entry.Text {
			return roomSpec(queue.Mode.Defaults(), false), nil
		}
		known = append(known, queue.Name)
	}
	return lobby.RoomSpec{}, fmt.Errorf("there is no queue %q: use %s", entry.Text, strings.Join(known, " or "))
}

func queued(entry session.Entry) bool {
	return entry.Way == session.Queue || entry.Way == session.Ranked
}

func roomSpec(options rules.Options, lateJoin bool) lobby.RoomSpec {
	mode := options.Mode.Table()
	spec := lobby.RoomSpec{Seats: mode.Seats, Players: mode.Players, Options: options.Text(), LateJoin: lateJoin || mode.Waves}
	if team := mode.SeatsOf(0) & (1<<mode.Players - 1); team.Len() < mode.Players { // else all play together, against the AI
		spec.Team = team
	}
	return spec
}
