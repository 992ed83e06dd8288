//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

const isolatedVar = "E2E_ISOLATED"

// root is the repository's folder.
var root, _ = filepath.Abs("../../..")

func built(name string) string { return filepath.Join(root, "bin", name) }

func TestMain(m *testing.M) {
	if os.Getenv(shortLadderVar) != "" {
		serveShortLadder()
		return
	}
	switch os.Getenv(studioVar) {
	case "mounted":
		serveStudio(os.Args[1], os.Args[2], os.Args[3])
	case "flags":
		serveSumo()
		return
	}
	status, err := run(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
		status = 1
	}
	os.Exit(status)
}

func run(m *testing.M) (status int, err error) {
	for _, program := range [...]string{"chromium", "Xvfb", "xdotool"} {
		if _, err := exec.LookPath(program); err != nil {
			return 0, fmt.Errorf("%w: install chromium, xvfb, xdotool and libgl1-mesa-dri", err)
		}
	}
	if _, err := os.Stat(built("web/game.wasm")); err != nil {
		return 0, fmt.Errorf("%w: run make e2e, which builds first", err)
	}
	if os.Getenv(isolatedVar) != "" {
		if err := raiseLoopback(); err != nil {
			return 0, fmt.Errorf("cannot bring loopback up: %w", err)
		}
	} else if status, err := runIsolated(); !errors.Is(err, syscall.EPERM) {
		return status, err
	}
	return m.Run(), nil
}

// runIsolated runs the tests again in a network namespace, which shows that
// loopback is all that they need. Only root may; for others the programs' flags
// alone keep the traffic there.
func runIsolated() (status int, err error) {
	runtime.LockOSThread() // Pdeathsig follows the thread
	defer runtime.UnlockOSThread()
	cmd := exec.Command("/proc/self/exe", os.Args[1:]...)
	cmd.Env = append(os.Environ(), isolatedVar+"=1")
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	if cmd.Wait() != nil {
		return 1, nil
	}
	return 0, nil
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
