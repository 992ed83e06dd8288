//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// machine is a network namespace with no way out but the cables that a test
// plugs in. Programs run there as a player's do, with no loopback flags.
//
// The nil machine is the tests' own, where those flags are never left out.
type machine struct {
	t   *testing.T
	pid int // of the process that holds the namespace
}

func newMachine(t *testing.T) *machine {
	t.Helper()
	if os.Getenv(isolatedVar) == "" {
		t.Skip("only root may make network namespaces")
	}
	// A namespace with no name ends with its last process, even after a crash.
	holder := exec.Command("sleep", "infinity")
	holder.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL}
	check(t, holder.Start())
	t.Cleanup(func() {
		check(t, holder.Process.Kill())
		_ = holder.Wait() // reports the kill
	})
	m := &machine{t: t, pid: holder.Process.Pid}
	m.ip("link set lo up")
	return m
}

func (m *machine) namespace() string { return fmt.Sprintf("/proc/%d/ns/net", m.pid) }

// start runs a program on the machine.
func (m *machine) start(t *testing.T, name string, env []string, program string, args ...string) *process {
	t.Helper()
	if m == nil {
		return start(t, name, env, program, args...)
	}
	return start(t, name, env, "nsenter", append([]string{"--net=" + m.namespace(), program}, args...)...)
}

// confined returns args, after the flags that keep a program on loopback if the
// machine is the tests' own.
func (m *machine) confined(flags []string, args ...string) []string {
	if m != nil {
		return args
	}
	return append(flags[:len(flags):len(flags)], args...)
}

var loopbackFlag = []string{"--loopback"}

func (m *machine) run(program string, args ...string) {
	m.t.Helper()
	cmd := exec.CommandContext(m.t.Context(), "nsenter", append([]string{"--net=" + m.namespace(), program}, args...)...)
	if out, err := cmd.CombinedOutput(); err != nil {
		m.t.Fatalf("%s %q, which needs iproute2 and nftables: %v: %s", program, args, err, out)
	}
}

func (m *machine) ip(format string, args ...any) {
	m.t.Helper()
	m.run("ip", strings.Fields(fmt.Sprintf(format, args...))...)
}

// DialContext connects to an IP address from the machine.
func (m *machine) DialContext(ctx context.Context, network, address string) (conn net.Conn, err error) {
	err = m.within(func() (err error) {
		conn, err = new(net.Dialer).DialContext(ctx, network, address)
		return err
	})
	return conn, err
}

// within opens a socket on the machine. One stays in the namespace of the thread that made it.
func (m *machine) within(open func() error) error {
	if m == nil {
		return open()
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	home, err := os.Open("/proc/thread-self/ns/net")
	if err != nil {
		return err
	}
	defer home.Close()
	away, err := os.Open(m.namespace())
	if err != nil {
		return err
	}
	defer away.Close()
	if err := unix.Setns(int(away.Fd()), unix.CLONE_NEWNET); err != nil {
		return err
	}
	return errors.Join(open(), unix.Setns(int(home.Fd()), unix.CLONE_NEWNET))
}

// subnet is a /24 on a switch, whose router has address 1.
type subnet struct {
	router *machine
	prefix string // the first three numbers
}

func newSubnet(t *testing.T, prefix string) subnet {
	t.Helper()
	n := subnet{newMachine(t), prefix}
	n.router.ip("link add name switch up type bridge mcast_snooping 0")
	n.router.ip("address add %s/24 dev switch", n.address(1))
	return n
}

func (n subnet) address(host int) string { return fmt.Sprint(n.prefix, ".", host) }

// plug gives m an interface on the subnet, and its default route.
func (n subnet) plug(m *machine, host int) *machine {
	m.t.Helper()
	n.router.ip("link add name port%d up master switch type veth peer name eth0 netns %d", host, m.pid)
	m.ip("address add %s/24 dev eth0", n.address(host))
	m.ip("link set eth0 up")
	m.ip("route add default via %s", n.address(1))
	return m
}

// add returns a new machine on the subnet.
func (n subnet) add(host int) *machine {
	n.router.t.Helper()
	return n.plug(newMachine(n.router.t), host)
}

// homeRouter lets in only answers. Without the input rule, a packet that comes
// early would claim the port that the player behind it is about to be given.
const homeRouter = `
table ip home {
	chain postrouting { type nat hook postrouting priority srcnat; oifname "eth0" masquerade; }
	chain input { type filter hook input priority filter; iifname "eth0" ct state new drop; }
	chain forward { type filter hook forward priority filter; iifname "eth0" ct state new drop; }
}`

// home returns a private subnet behind a NAT, which is a host of n.
func (n subnet) home(host int, prefix string) subnet {
	n.router.t.Helper()
	inside := newSubnet(n.router.t, prefix)
	n.plug(inside.router, host)
	inside.router.run("sh", "-c", "echo 1 >/proc/sys/net/ipv4/ip_forward")
	inside.router.run("nft", homeRouter)
	return inside
}
