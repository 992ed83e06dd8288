package simtest

import (
	"errors"
	"strings"
	"testing"

	"github.com/retick/retick/netplay"
)

func TestARefereeReplacesOnlyTheInputsThatItLacks(t *testing.T) {
	peers, err := runIn(t, "--referee --referee-link rtt=80ms --no-direct --ticks 900 --fault cut:1-ref@200+300 --fault drop:ref@700+60 --report run.html")
	if err != nil || peers[0].ReplacedInputs > 0 || peers[1].ReplacedInputs != 180 || peers[1].AbsentTicks == 0 || peers[0].Hash != peers[1].Hash {
		t.Errorf("%v: %+v", err, peers)
	}
}

func TestARunWhoseRefereeIsGoneCannotFinish(t *testing.T) {
	peers, err := runIn(t, "--referee --ticks 900 --fault drop:ref@300")
	if !errors.Is(err, netplay.ErrUnreachable) || peers[0].Present || peers[0].Frame == 0 || peers[0].Hash != peers[1].Hash {
		t.Errorf("%v: %+v", err, peers)
	}
}

func TestWrongUsageOfAReferee(t *testing.T) {
	for line, want := range map[string]string{
		"--fault drop:ref@600":              "the match has none",
		"--referee-link rtt=50ms":           "need --referee",
		"--referee --transport webrtc":      "needs --transport sim",
		"--referee --fault corrupt:ref@600": "the referee can have only",
	} {
		if _, err := parse(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}
