//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// The processor draws every pixel, so screens are small.
const screenWidth, screenHeight = 480, 270

func init() { xgb.Logger.SetOutput(io.Discard) }

// desktop is a machine with a display and a home folder, and no sound device.
type desktop struct {
	t             *testing.T
	machine       *machine
	display, home string
}

func newDesktop(t *testing.T) *desktop {
	t.Helper()
	// Left to choose, an Xvfb in a network namespace cannot see which displays
	// are in use, and takes over the first one's socket file.
	number := 1000 + os.Getpid()%10_000
	for ; ; number++ {
		if _, err := os.Stat(fmt.Sprint("/tmp/.X11-unix/X", number)); err != nil {
			break
		}
	}
	d := &desktop{t: t, display: fmt.Sprint(":", number), home: t.TempDir()}
	// Arena's window takes four fifths of a small display.
	size := fmt.Sprintf("%dx%dx24", screenWidth*5/4, screenHeight*5/4+3)
	x := start(t, "Xvfb", nil, "Xvfb", d.display, "-displayfd", "1", "-screen", "0", size, "-nolisten", "tcp", "-noreset")
	t.Cleanup(func() {
		x.signal(syscall.SIGTERM) // so that it removes its socket
		x.wait(patience)
	})
	x.after(&x.stdout, fmt.Sprint(number))
	check(t, os.WriteFile(filepath.Join(d.home, "alsa.conf"), nil, 0o644))
	return d
}

func (d *desktop) soundSocket() string { return filepath.Join(d.home, "pulse") }

func (d *desktop) env() []string {
	return []string{
		"DISPLAY=" + d.display, "WAYLAND_DISPLAY=", "HOME=" + d.home, "XDG_CONFIG_HOME=" + d.home,
		"PULSE_SERVER=unix:" + d.soundSocket(), "ALSA_CONFIG_PATH=" + filepath.Join(d.home, "alsa.conf"),
		"MESA_SHADER_CACHE_DISABLE=true",
	}
}

// window is Arena on a desktop.
type window struct {
	*player
	process *process
}

// window opens Arena on a desktop of its own.
func (s *server) window(name string, args ...string) window {
	s.t.Helper()
	return s.windowOn(nil, name, args...)
}

func (s *server) windowOn(m *machine, name string, args ...string) window {
	s.t.Helper()
	d := newDesktop(s.t)
	d.machine = m
	return d.open(built("arena"), name, append(args, "--server", s.url)...)
}

// open starts a player who is always ready, unless args has --ready=false.
func (d *desktop) open(program, name string, args ...string) window {
	d.t.Helper()
	args = d.machine.confined(loopbackFlag, append([]string{"--status", "--ready", "--name", name}, args...)...)
	p := d.machine.start(d.t, name, d.env(), program, args...)
	w := window{newPlayer(d.t, name, xDevice{d, p}, &p.stdout), p}
	// A status line comes before its frame reaches the display.
	w.until("the first frames", func(status) bool { return len(w.seen()) > 2 })
	d.xdotool("search", "--onlyvisible", "--name", "Arena", "windowfocus")
	return w
}

func (d *desktop) xdotool(args ...string) {
	d.t.Helper()
	ctx, cancel := context.WithTimeout(d.t.Context(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "xdotool", args...)
	cmd.Env = append(os.Environ(), "DISPLAY="+d.display)
	if out, err := cmd.CombinedOutput(); err != nil {
		d.t.Fatalf("xdotool %q: %v: %s", args, err, out)
	}
}

type xDevice struct {
	*desktop
	arena *process
}

func (x xDevice) keyDown(k key) { x.xdotool("keydown", string(k)) }
func (x xDevice) keyUp(k key)   { x.xdotool("keyup", string(k)) }
func (x xDevice) tap(k key)     { x.xdotool("key", string(k)) }

func (x xDevice) fault() string {
	if x.arena.exited() && x.arena.cmd.ProcessState.ExitCode() > 0 {
		return "the window ended with " + x.arena.cmd.ProcessState.String()
	}
	return ""
}

func (x xDevice) png() ([]byte, error) {
	conn, err := xgb.NewConnDisplay(x.display)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	screen := xproto.Setup(conn).DefaultScreen(conn)
	width, height := screen.WidthInPixels, screen.HeightInPixels
	reply, err := xproto.GetImage(conn, xproto.ImageFormatZPixmap, xproto.Drawable(screen.Root), 0, 0, width, height, 1<<32-1).Reply()
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(image.Rect(0, 0, int(width), int(height)))
	for i := 0; i < len(picture.Pix); i += 4 {
		bgr := reply.Data[i:]
		copy(picture.Pix[i:], []byte{bgr[2], bgr[1], bgr[0], 0xff})
	}
	var file bytes.Buffer
	err = png.Encode(&file, picture)
	return file.Bytes(), err
}
