package main

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/retick/retick/tools/internal/report"
)

func retick(t *testing.T, line string) (status int, out, errs string) {
	var stdout, stderr bytes.Buffer
	status = run(t.Context(), strings.Fields(line), &report.Console{Out: &stdout, Err: &stderr})
	return status, stdout.String(), stderr.String()
}

type verdict struct {
	OK    bool
	Hash  string
	Runs  int
	Peers []report.Peer
}

// check runs a command that must hold, and returns its one JSON object.
func check(t *testing.T, line string) (v verdict) {
	t.Helper()
	status, out, errs := retick(t, line+" --json")
	if err := json.Unmarshal([]byte(out), &v); err != nil || status != held || !v.OK {
		t.Fatalf("retick %s: status %d, %v\n%s%s", line, status, err, out, errs)
	}
	return v
}

func TestWrongUsageNamesTheCause(t *testing.T) {
	for line, want := range map[string]string{
		"":                                     "expected one of",
		"bench --peers 9":                      "2 to 8",
		"bench --blackout 1s":                  "need --wire",
		"bench --wire --blackout 3s":           "up to 2s",
		"bench --wire --loss 5":                "loss=5%",
		"bench --wire --link dup=1%":           "leave dup out",
		"bench --wire --peers 4":               "one link",
		"bench --wire --ticks 5":               "give 120 to",
		"bench --loss NaN":                     "percentage",
		"netplay-test --mode chess":            `no mode "chess"`,
		"netplay-test --link rtt=fast":         "rtt",
		"netplay-test --fault drop:2@600":      "the players' seats are",
		"netplay-test --fault drop:1@9999":     "starts after",
		"netplay-test --fault melt:1@600":      "start with corrupt",
		"netplay-test --delay 99":              "0 to 30",
		"netplay-test --ticks 0":               "from 1 to",
		"netplay-test --transport pigeon":      "sim",
		"serve --listen 127.0.0.1:99999":       "HOST:PORT",
		"serve --listen 127.0.0.1":             "HOST:PORT",
		"serve --trusted-proxy nginx":          "trusted-proxy",
		"bot --server localhost:1 --join=":     "a room's code",
		"serve --relay-ports 9-5":              "give a range",
		"serve --relay-ports 50000":            "write it like",
		"serve --public-address ::1":           "IPv4",
		"serve --ice-server example.com":       "write it like stun:",
		"serve --ice-server turn:example.com":  "needs the secret",
		"serve --tls-cert main.go":             "--tls-key",
		"doctor ftp://host":                    "not a server",
		"rollback-test --depth 241":            "at most 240",
		"bot --server localhost:1":             "--create",
		"bot --server ftp://host --join ABCD":  "not a server",
		"bot --server h --join A --watch ABCD": "can't be used together",
	} {
		if status, out, errs := retick(t, line); status != wrongUsage || out != "" || !strings.Contains(errs, want) {
			t.Errorf("retick %s: status %d, %q, %q; want a word of %q", line, status, out, errs, want)
		}
	}
}

func TestRollbackTestGivesOneHashAtAnyDepth(t *testing.T) {
	shallow, deep := check(t, "rollback-test --ticks 600 --depth 1"), check(t, "rollback-test --ticks 600 --depth 150")
	other := check(t, "rollback-test --ticks 600 --seed 2")
	if shallow.Hash != deep.Hash || shallow.Hash == other.Hash || len(deep.Hash) != 16 {
		t.Errorf("hashes %s and %s, and %s for another seed", shallow.Hash, deep.Hash, other.Hash)
	}
}

func TestALeadingZeroDoesNotMakeANumberOctal(t *testing.T) {
	if padded, plain := check(t, "rollback-test --ticks 60 --seed 010"), check(t, "rollback-test --ticks 60 --seed 10"); padded.Hash != plain.Hash {
		t.Errorf("seed 010 gives %s, and seed 10 %s", padded.Hash, plain.Hash)
	}
}

func TestArenaAgreesOnABadLink(t *testing.T) {
	v := check(t, "netplay-test --seeds 200 --ticks 1200 --link rtt=150ms,jitter=30ms,loss=10%,dup=2%")
	if a, b := v.Peers[0], v.Peers[1]; v.Runs != 200 || a.Hash != b.Hash || a.Frame != 1200 || a.Rollbacks == 0 {
		t.Errorf("%+v", v)
	}
}

func TestFaultsShowInThePeers(t *testing.T) {
	for _, transport := range []string{"sim", "webrtc"} {
		peers := check(t, "netplay-test --mode pp_pp --ticks 600 --link rtt=40ms --fault corrupt:1@200 --fault drop:0@300 --transport "+transport).Peers
		if p := peers[1]; len(peers) != 4 || peers[0].Present || !p.Present || p.Host != 1 || p.Resyncs != 1 ||
			strings.Join(p.DesyncFields, " ") != "State.Ticks" || p.Hash != peers[3].Hash || p.PacketsPerS == 0 {
			t.Errorf("%s: %+v", transport, peers)
		}
	}
}

func TestAFailedRunSaysHowToRepeatIt(t *testing.T) {
	const line = "netplay-test --seed 7 --fault drop:0@100 --fault drop:1@200"
	status, out, errs := retick(t, line+" --json")
	if status != failed || !strings.Contains(out, `"ok":false`) || !strings.Contains(errs, "retick "+line) {
		t.Errorf("status %d\n%s%s", status, out, errs)
	}
}

func TestFlagsComeFromTheEnvironment(t *testing.T) {
	t.Setenv("RETICK_TICKS", "60")
	t.Setenv("RETICK_SEED", "")
	if frame := check(t, "netplay-test").Peers[0].Frame; frame != 60 {
		t.Errorf("it ran to frame %d", frame)
	}
}

func TestATableWithoutJSON(t *testing.T) {
	status, out, _ := retick(t, "netplay-test --ticks 240")
	if rows := regexp.MustCompile(`(?m)^ +[01] +yes +240 +[0-9a-f]{16} `).FindAllString(out, -1); status != held || len(rows) != 2 {
		t.Errorf("status %d\n%s", status, out)
	}
}

func TestBenchPrintsTheContractsFigures(t *testing.T) {
	expect(t, "bench --peers 3 --ticks 600 --loss 5% --json", held,
		`^{"ok":true,"ns_per_tick":[1-9].*"floor_ns_per_tick":[1-9].*"allocs_per_tick":.*"steps_per_tick":[1-9].*"bytes_per_s":[67].*"packets_per_s":4.*"mean_depth":[34].*"stalled_ticks":0`)
}

func TestGosFlagsAndStatusPassThrough(t *testing.T) {
	expect(t, "test --print -vet=off -exec qemu-aarch64 -hold ./sim", held, `^go test -gcflags=all=\S+ -overlay=.* -vet=off -exec qemu-aarch64 -hold ./sim\n`)
	if status, _, errs := retick(t, "build -fast ."); status != wrongUsage || !strings.Contains(errs, "not defined: -fast") {
		t.Errorf("status %d: %s", status, errs)
	}
}
