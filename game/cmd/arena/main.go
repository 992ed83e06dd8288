// Arena is the fighting game that ships with Retick. The same program runs in a
// window and, built for WebAssembly, in a browser. See docs/playing.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/screens"
	"github.com/retick/retick/game/internal/settings"
	"github.com/retick/retick/game/internal/sound"
	"github.com/retick/retick/netplay/ebitenrun"
)

func main() {
	flags := flag.NewFlagSet("arena", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	cfg, err := configure(flags)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Println("Usage: arena [flags]\n\nWithout --create, --join or --watch, Arena opens at its menu.\n\nFlags:")
		flags.SetOutput(os.Stdout)
		flags.PrintDefaults()
		return
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "arena:", err)
		os.Exit(2)
	}

	cfg.Speaker = sound.Open()
	ebiten.SetWindowTitle("Arena")
	ebiten.SetWindowSize(windowSize())
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	if err := ebitenrun.Run(screens.New(cfg)); err != nil {
		fmt.Fprintln(os.Stderr, "arena:", err)
		os.Exit(1)
	}
}

// configure reads the stored settings, and then the flags or the page's query.
func configure(flags *flag.FlagSet) (cfg screens.Config, err error) {
	var saved settings.Settings
	saved, cfg.SettingsErr = settings.Load()
	cfg.Settings = &saved
	cfg.Launch = ebitenrun.Launch{Name: saved.Name, Server: saved.Server, Delay: saved.Delay}
	flags.BoolVar(&cfg.LateJoin, "late-join", false, "with --create, let newcomers take open seats in mid-match")
	status := flags.Bool("status", false, "print what is on screen to standard output, as lines of JSON")
	if err := cfg.Launch.Parse(flags); err != nil {
		return cfg, err
	}
	if *status {
		cfg.Status = os.Stdout
	}
	if cfg.Launch.LocalPlayers > screens.MaxPlayers {
		return cfg, fmt.Errorf("at most %d players can share a keyboard", screens.MaxPlayers)
	}
	_, err = rules.ParseOptions(cfg.Launch.Create)
	return cfg, err
}

// windowSize returns 1280 by 720, or less on a small monitor.
func windowSize() (width, height int) {
	width = 1280
	if monitor := ebiten.Monitor(); monitor != nil {
		if w, h := monitor.Size(); w > 0 && h > 0 {
			width = min(width, w*4/5, h*4/5*16/9)
		}
	}
	return width, width * 9 / 16
}
