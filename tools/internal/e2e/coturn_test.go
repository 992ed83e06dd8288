//go:build e2e

package e2e

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// coturn runs an outside TURN server on port 3478 of the machine's address.
func (m *machine) coturn(address, secret string, flags ...string) {
	m.t.Helper()
	if _, err := exec.LookPath("turnserver"); err != nil {
		m.t.Skip("turnserver is missing: install coturn")
	}
	dir := m.t.TempDir()
	m.start(m.t, "coturn", nil, "turnserver", append(flags, "-n", "--listening-ip", address, "--relay-ip", address,
		"--use-auth-secret", "--static-auth-secret", secret, "--realm", "example.com", "--no-cli", "--no-tls", "--no-dtls",
		"--log-file", "stdout", "--pidfile", filepath.Join(dir, "pid"), "--db", filepath.Join(dir, "db"))...)
	if !eventually(patience, func() bool {
		conn, err := m.DialContext(m.t.Context(), "tcp", address+":3478")
		return err == nil && conn.Close() == nil
	}) {
		m.t.Fatal("coturn does not listen")
	}
}

func TestAnOutsideCoturn(t *testing.T) {
	const url, turn = "http://203.0.113.2:8080", "turn:203.0.113.3:3478"
	for name, c := range map[string]struct {
		secret string
		flags  []string // coturn's
		mend   string
	}{
		"right secret": {"shared", nil, ""},
		"wrong secret": {"other", nil, "Check that --turn-secret"},
		"denied peer":  {"shared", []string{"--denied-peer-ip", "203.0.113.3"}, "Have the TURN server relay UDP"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			internet := newSubnet(t, "203.0.113")
			internet.add(3).coturn(internet.address(3), "shared", c.flags...)
			internet.add(2).serveWith("--no-turn", "--ice-server", turn+","+turn+"?transport=tcp", "--turn-secret", c.secret)
			machines := homes(internet, [2]string{symmetric, symmetric})
			doctor := machines[0].retick("doctor", "doctor", url)
			if c.mend != "" {
				doctor.after(&doctor.stdout, "      "+c.mend)
				return
			}
			doctor.after(&doctor.stdout, "ok    TURN over UDP at 203.0.113.3:3478")
			doctor.after(&doctor.stdout, "ok    TURN over TCP at 203.0.113.3:3478")
			botsMeet(t, machines, [2]string{url, url}, true)
		})
	}
}
