package session

import (
	"flag"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/page"
	"github.com/retick/retick/netplay/netsim"
)

func newFlags() *flag.FlagSet {
	flags := flag.NewFlagSet("game", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return flags
}

func (l *Launch) parseArgs(args ...string) error {
	return l.parse(newFlags(), func(*flag.FlagSet) []string { return args })
}

func (l *Launch) parseQuery(flags *flag.FlagSet, query string) error {
	return l.parse(flags, func(flags *flag.FlagSet) []string { return page.QueryArguments(flags, query) })
}

func TestCommandLine(t *testing.T) {
	got := Launch{Name: "Stored", Server: "stored.test"}
	args := strings.Fields("--server 127.0.0.1:9 --join k7pm --players 2 --link rtt=80ms,loss=5% --delay 3 --loopback")
	if err := got.parseArgs(args...); err != nil {
		t.Fatal(err)
	}
	want := Launch{
		Name: "Stored", Server: "127.0.0.1:9", Entry: Entry{Way: Join, Text: "k7pm"}, LocalPlayers: 2, Loopback: true,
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
		"--ranked --join K7PM":       "only one of",
		"--players 0":                "give 1 to 8",
		"--players 9":                "give 1 to 8",
		"--delay soon":               "not an input delay",
		"--link speed=1":             "speed",
		"--server ftp://127.0.0.1":   "not a server's address",
		"--colour red":               "colour",
	} {
		var l Launch
		if err := l.parseArgs(strings.Fields(args)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", args, err, want)
		}
	}
}

func TestQuery(t *testing.T) {
	lossy := netsim.Link{RTT: 80 * time.Millisecond, LossPercent: 5}
	for query, want := range map[string]Launch{
		"":                               {},
		"room=K7PM":                      {Entry: Entry{Way: Join, Text: "K7PM"}},
		"watch=K7PM&utm_source=chat&&=x": {Entry: Entry{Way: Watch, Text: "K7PM"}},
		"name=Zo%C3%AB+B&loopback":       {Name: "Zoë B", Loopback: true},
		"name=--join&loopback=false":     {Name: "--join"},
		"queue=1v1&ranked":               {Entry: Entry{Way: Ranked, Text: "1v1"}},
		"ranked":                         {Entry: Entry{Way: Ranked}},
		"name=Ann&name=Bo":               {Name: "Bo"},
		"link=rtt=80ms,loss=5%":          {Link: lossy},
		"link=loss=5%,rtt=80ms":          {Link: lossy},
		"link=rtt%3D80ms%2Closs%3D5%25":  {Link: lossy},
	} {
		var got Launch
		want.LocalPlayers = 1
		if err := got.parseQuery(newFlags(), query); err != nil || got != want {
			t.Errorf("?%s: got %+v and %v, want %+v", query, got, err, want)
		}
	}
}

func TestQuerySetsAGamesOwnFlags(t *testing.T) {
	var l Launch
	flags := newFlags()
	status, level := flags.Bool("status", false, ""), flags.Int("level", 0, "")
	if err := l.parseQuery(flags, "status&level=4"); err != nil || !*status || *level != 4 {
		t.Errorf("got status %v, level %d and %v", *status, *level, err)
	}
}
