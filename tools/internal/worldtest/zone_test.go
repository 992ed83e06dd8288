package worldtest

import (
	"strings"
	"testing"

	"github.com/retick/retick/game"
)

func TestAZoneRoundThatShowsTooMuchIsCaught(t *testing.T) {
	t.Parallel()
	zone := game.Zone()
	zone.Sight *= 2
	if _, err := checkZoneRound(t.Context(), zone); err == nil || !strings.Contains(err.Error(), "beyond 900") {
		t.Error(err)
	}
}
