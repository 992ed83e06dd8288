//go:build !js

package ebitenrun

import (
	"encoding/json"
	"image"
	"io"
	"log/slog"
	"os"
	"sync/atomic"

	"github.com/retick/retick/netplay/netsim"
)

// This is the game's half of what it agrees with `retick dev`, in tools/internal/dev:
//
//   - devVariable names a file in which each run leaves its settings for the next. The command
//     looks for this text in a program, to see that it calls Play.
//   - Standard input brings JSON strings, each of which says how the next build is doing.
//     When it closes, the game ends.
//   - The game ends with status 0 if its window was closed, and with noWindow if it had none.
const (
	devVariable = "RETICK_DEV_SETTINGS"
	noWindow    = 3
)

// devSettings is what outlasts a rebuild.
type devSettings struct {
	Link    netsim.Link
	Swapped bool
	Window  image.Rectangle
}

// devParent is the command that started this process.
type devParent struct {
	file  string
	saved devSettings
	news  atomic.Pointer[string]
}

// load reports false in the first run.
func (p *devParent) load() (devSettings, bool) {
	text, err := os.ReadFile(p.file)
	found := err == nil && json.Unmarshal(text, &p.saved) == nil
	return p.saved, found
}

func (p *devParent) save(settings devSettings) {
	if settings == p.saved {
		return
	}
	p.saved = settings
	text, err := json.Marshal(settings)
	if err == nil {
		err = os.WriteFile(p.file+".new", text, 0o600)
	}
	if err == nil { // the process may end at any moment
		err = os.Rename(p.file+".new", p.file)
	}
	if err != nil {
		slog.Warn("the sliders will not outlast a rebuild", "reason", err)
	}
}

// listen returns when the command has closed the pipe, or has died.
func (p *devParent) listen(pipe io.Reader) {
	for decoder := json.NewDecoder(pipe); ; {
		var news string
		if decoder.Decode(&news) != nil {
			return
		}
		p.news.Store(&news)
	}
}

func (p *devParent) buildNews() string {
	if news := p.news.Load(); news != nil {
		return *news
	}
	return ""
}
