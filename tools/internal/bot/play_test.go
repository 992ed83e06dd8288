package bot

import (
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/netplay"
)

func TestABotSaysWhomItWaitsFor(t *testing.T) {
	for refereed, want := range map[bool]string{false: "3s more for the others", true: "3s more for the server"} {
		if got := describe(netplay.Status{Countdown: 3 * time.Second}, netplay.Stats{}, refereed); !strings.HasSuffix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
