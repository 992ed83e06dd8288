package ebitenrun

import (
	"flag"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/netsim"
)

func flagsFor(l *Launch) *flag.FlagSet {
	flags := flag.NewFlagSet("game", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	l.define(flags)
	return flags
}

func TestCommandLine(t *testing.T) {
	got := Launch{Name: "Stored", Server: "stored.test"}
	args := strings.Fields("--server 127.0.0.1:9 --join k7pm --players 2 --link rtt=80ms,loss=5% --delay 3 --loopback")
	if err := got.parse(flagsFor(&got), args); err != nil {
		t.Fatal(err)
	}
	want := Launch{
		Name: "Stored", Server: "127.0.0.1:9", Join: "k7pm", LocalPlayers: 2, Loopback: true,
		Link: netsim.Link{RTT: 80 * time.Millisecond, LossPercent: 5}, Delay: netplay.FixedDelay(3),
	}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestWrongUsage(t *testing.T) {
	for args, want := range map[string]string{
		"K7PM":                       "use --join",
		"--join K7PM --watch K7PM":   "only one of",
		"--create duel --join K7PM":  "only one of",
		"--create duel --watch K7PM": "only one of",
		"--replay a --join K7PM":     "only one of",
		"--players 0":                "give 1 to 8",
		"--players 9":                "give 1 to 8",
		"--delay soon":               "not an input delay",
		"--link speed=1":             "speed",
		"--server ftp://127.0.0.1":   "not a server's address",
		"--colour red":               "colour",
	} {
		var l Launch
		if err := l.parse(flagsFor(&l), strings.Fields(args)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", args, err, want)
		}
	}
}

func TestQuery(t *testing.T) {
	lossy := netsim.Link{RTT: 80 * time.Millisecond, LossPercent: 5}
	for query, want := range map[string]Launch{
		"":                               {},
		"room=K7PM":                      {Join: "K7PM"},
		"watch=K7PM&utm_source=chat&&=x": {Watch: "K7PM"},
		"name=Zo%C3%AB+B&loopback":       {Name: "Zoë B", Loopback: true},
		"name=--join&loopback=false":     {Name: "--join"},
		"name=Ann&name=Bo":               {Name: "Bo"},
		"link=rtt=80ms,loss=5%":          {Link: lossy},
		"link=loss=5%,rtt=80ms":          {Link: lossy},
		"link=rtt%3D80ms%2Closs%3D5%25":  {Link: lossy},
	} {
		var got Launch
		flags := flagsFor(&got)
		want.LocalPlayers = 1
		if err := got.parse(flags, queryArguments(flags, query)); err != nil || got != want {
			t.Errorf("?%s: got %+v and %v, want %+v", query, got, err, want)
		}
	}
}

func TestQuerySetsAGamesOwnFlags(t *testing.T) {
	var l Launch
	flags := flagsFor(&l)
	status, level := flags.Bool("status", false, ""), flags.Int("level", 0, "")
	if err := l.parse(flags, queryArguments(flags, "status&level=4")); err != nil || !*status || *level != 4 {
		t.Errorf("got status %v, level %d and %v", *status, *level, err)
	}
}
