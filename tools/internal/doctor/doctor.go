// Package doctor is the `retick doctor` command. It checks a server from where
// a player sits, and names the fix for what fails.
package doctor

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/pion/stun/v4"

	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/rtc"
	"github.com/retick/retick/tools/internal/report"
	"github.com/retick/retick/tools/internal/visitor"
)

type Command struct {
	Visitor visitor.Flags `embed:""`

	URL      string        `arg:"" help:"The server's address."`
	Timeout  time.Duration `default:"4s" placeholder:"TIME" help:"How long to wait for each answer. Default: ${default}."`
	Loopback bool          `help:"Ask only STUN and TURN servers on 127.0.0.1."`
	JSON     bool          `help:"Print one JSON object."`
}

func (c *Command) Validate() (err error) {
	if c.Timeout <= 0 {
		return errors.New("--timeout must be above 0")
	}
	c.URL, err = lobby.ParseServer(c.URL)
	return err
}

// finding is the result of one check.
type finding struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Fix    string `json:"mend,omitempty"`
}

func newFinding(name, detail string, err error, fix string) finding {
	if err != nil {
		return finding{Name: name, Detail: printable(err.Error()), Fix: fix}
	}
	return finding{Name: name, OK: true, Detail: detail}
}

// printable cleans a server's words for the terminal. coturn pads some with zeros.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, text)
}

func (c *Command) Run(ctx context.Context, console *report.Console) error {
	findings, failures := c.examine(ctx), 0
	for _, f := range findings {
		verdict := "ok  "
		if !f.OK {
			verdict, failures = "FAIL", failures+1
		}
		if c.JSON {
			continue
		}
		fmt.Fprintf(console.Out, "%s  %s: %s\n", verdict, f.Name, f.Detail)
		if f.Fix != "" {
			fmt.Fprintf(console.Out, "      %s\n", f.Fix)
		}
	}
	var err error
	if failures > 0 {
		err = fmt.Errorf("%d of %d checks failed", failures, len(findings))
	}
	if !c.JSON {
		return err
	}
	return errors.Join(err, report.JSON(console, struct {
		report.Outcome
		Checks []finding `json:"checks"`
	}{report.OutcomeOf(err), findings}))
}

func (c *Command) examine(ctx context.Context) []finding {
	began := time.Now()
	_, err := c.get(ctx, "/healthz", "")
	fix := "Check the address and its http:// or https://, that retick serve runs, and that its TCP port is open or forwarded."
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		fix = "Give --tls-cert the whole chain of a current certificate for this name, from an authority that browsers trust."
	}
	findings := []finding{newFinding("HTTP", fmt.Sprintf("%s answers in %d ms", c.URL, time.Since(began).Milliseconds()), err, fix)}
	if err != nil {
		return findings
	}

	opts := lobby.Options{Server: c.URL, Game: "retick-doctor", Timeout: c.Timeout}
	c.Visitor.Admit(ctx, &opts)
	room, err := lobby.Create(ctx, opts, lobby.RoomSpec{Seats: 2})
	findings = append(findings, newFinding("signalling", "opened a room", err, "If there is a reverse proxy, have it pass on WebSockets to /api/signal."))
	if err != nil {
		return findings
	}
	defer room.Leave()

	var ice struct{ ICEServers []rtc.ICEServer }
	body, err := c.get(ctx, "/api/ice", room.Token())
	if err == nil {
		err = json.Unmarshal(body, &ice)
	}
	if err != nil {
		return append(findings, newFinding("ICE", "", err, "If there is a reverse proxy, have it pass on /api/ice with its Authorization header."))
	}
	return append(findings, c.probeAll(ice.ICEServers)...)
}

func (c *Command) get(ctx context.Context, path, token string) ([]byte, error) {
	const maxBody = 32 << 10
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.URL+path, nil)
	if err != nil {
		return nil, err
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := (&http.Client{Timeout: c.Timeout}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answers with status %d", path, response.StatusCode)
	}
	return io.ReadAll(io.LimitReader(response.Body, maxBody))
}

// probeAll asks every STUN and TURN server at once, since failures are slow.
func (c *Command) probeAll(servers []rtc.ICEServer) []finding {
	const maxProbes = 16
	var probes []probe
	hasTURN := false
	for _, server := range servers {
		for _, raw := range server.URLs {
			if uri, err := stun.ParseURI(raw); err == nil && len(probes) < maxProbes && (!c.Loopback || uri.Host == loopbackIP) {
				uri.Username, uri.Password = server.Username, server.Credential
				probes = append(probes, probe{uri: uri, timeout: c.Timeout, loopback: c.Loopback})
				hasTURN = hasTURN || server.Credential != ""
			}
		}
	}
	findings := make([]finding, len(probes))
	var all sync.WaitGroup
	for i, p := range probes {
		p.outside = p.address() != probes[0].address() // the server lists its own first
		all.Go(func() { findings[i] = p.run() })
	}
	all.Wait()
	if !hasTURN {
		findings = append(findings, newFinding("TURN", "", errors.New("the server offers none, so players behind strict NATs cannot connect"),
			"Run it without --no-turn, or name a TURN server with --ice-server and --turn-secret."))
	}
	return findings
}
