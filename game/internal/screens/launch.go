package screens

import (
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/settings"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/sim"
)

// Configure reads the stored settings, and then the flags or the page's query.
func Configure(flags *flag.FlagSet) (cfg Config, err error) {
	var saved settings.Settings
	saved, cfg.SettingsErr = settings.Load()
	cfg.Settings = &saved
	cfg.Launch = ebitenrun.Launch{Name: saved.Name, Server: saved.Server, Delay: saved.Delay}
	launch := &cfg.Launch
	flags.BoolVar(&cfg.LateJoin, "late-join", false, "with --create, let newcomers take open seats in mid-match")
	ready := flags.Bool("ready", false, "be ready for every match, without choosing Ready")
	status := flags.Bool("status", false, "print what is on screen to standard output, as lines of JSON")
	if err := launch.Parse(flags); err != nil {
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
	launch.Staging, launch.Queue = !*ready, strings.ToLower(strings.TrimSpace(launch.Queue))
	if launch.LocalPlayers > MaxPlayers {
		return cfg, fmt.Errorf("at most %d players can share a keyboard", MaxPlayers)
	}
	_, err = cfg.spec()
	return cfg, err
}

// isDefault reports whether a name is that of the profile which the settings describe.
func isDefault(profile string) bool {
	profile = strings.TrimSpace(profile)
	return profile == "" || strings.EqualFold(profile, "default")
}

// spec returns the kind of room that the launch creates, or queues for.
func (cfg *Config) spec() (lobby.RoomSpec, error) {
	if cfg.Launch.Queue == "" && !cfg.Launch.Ranked {
		options, err := rules.ParseOptions(cfg.Launch.Create)
		return roomSpec(options, cfg.LateJoin), err
	}
	var known []string
	for _, queue := range rules.Queues() {
		if queue.Name == cfg.Launch.Queue {
			return roomSpec(queue.Mode.Defaults(), false), nil
		}
		known = append(known, queue.Name)
	}
	return lobby.RoomSpec{}, fmt.Errorf("there is no queue %q: use %s", cfg.Launch.Queue, strings.Join(known, " or "))
}

func roomSpec(options rules.Options, lateJoin bool) lobby.RoomSpec {
	mode := options.Mode.Table()
	spec := lobby.RoomSpec{Seats: mode.Seats, Players: mode.Players, Options: options.Text(), LateJoin: lateJoin}
	for seat := range sim.Seat(mode.Players) {
		if mode.Teams[seat] == 0 {
			spec.Team |= sim.SeatsOf(seat)
		}
	}
	if spec.Team.Len() == mode.Players { // all play together, against the AI
		spec.Team = 0
	}
	return spec
}
