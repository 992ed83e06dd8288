package dev

import (
	"crypto/sha256"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/retick/retick/tools/internal/report"
)

// Package ebitenrun has these too.
const (
	settingsVariable = "RETICK_DEV_SETTINGS"
	noWindow         = 3
)

const (
	// stopTime is how long a game may take to end before it is killed.
	stopTime = 2 * time.Second
	// maxNews is more than a window shows, in bytes.
	maxNews = 2000
)

var exeSuffix = map[string]string{"windows": ".exe"}[runtime.GOOS]

// process is a running game. It ends when its standard input closes, so it does not outlive
// this command even if that is killed. A nil process does nothing.
type process struct {
	sum  [sha256.Size]byte // of its program
	cmd  *exec.Cmd
	news chan string
	done chan struct{}
}

func start(program string, sum [sha256.Size]byte, flags []string, dir string, console *report.Console) (*process, error) {
	cmd := exec.Command(program, flags...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, console.Out, console.Err, stopTime
	cmd.Env = append(cmd.Environ(), settingsVariable+"="+filepath.Join(filepath.Dir(program), "settings.json"))
	pipe, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	p := &process{sum, cmd, make(chan string, 1), make(chan struct{})}
	go p.forward(pipe)
	go func() {
		_ = cmd.Wait() // stop reads the status
		close(p.done)
	}()
	return p, nil
}

// forward writes on its own goroutine, since a game that hangs before Play never reads.
func (p *process) forward(pipe io.WriteCloser) {
	defer pipe.Close()
	for news := range p.news {
		_ = json.NewEncoder(pipe).Encode(news) // it fails only if the game has ended
	}
}

// tell shows a text in the game's window, in place of the last.
func (p *process) tell(news string) {
	if p == nil {
		return
	}
	select {
	case <-p.news:
	default:
	}
	p.news <- news[:min(len(news), maxNews)]
}

func (p *process) ended() <-chan struct{} {
	if p == nil {
		return nil
	}
	return p.done
}

// stop ends the game if it still runs, removes its program, and returns its exit status.
func (p *process) stop() (status int) {
	if p == nil {
		return 0
	}
	close(p.news)
	select {
	case <-p.done:
	case <-time.After(stopTime):
		_ = p.cmd.Process.Kill() // it may have just ended
		<-p.done
	}
	_ = os.Remove(p.cmd.Path) // the whole folder goes in the end
	return p.cmd.ProcessState.ExitCode()
}
