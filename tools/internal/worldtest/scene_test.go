package worldtest

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/netplay/netsim"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/rng"
	"github.com/retick/retick/sim/fixed"
	"github.com/retick/retick/tools/internal/report"
)

func playScene(t *testing.T, s scene) (sceneFigures, error) {
	return s.run(t.Context(), func(int, time.Duration) {})
}

func wantBroken(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want an error with %q", err, cause)
	}
}

func TestStandardSceneKeepsItsBudgets(t *testing.T) {
	f, err := playScene(t, scene{newSwarmGame(), standardPlayers, 20 * time.Second, standardLink})
	if err != nil {
		t.Fatal(err)
	}
	// An even spread puts this share of the monsters within the near circle.
	even := swarmSize * nearPixels * nearPixels / (swarmRadius.Float() * swarmRadius.Float())
	if f.near < 0.8*even || f.AgeP95 < 100 || f.KbitPerPlayer < 10 || f.FarLagP95 == 0 {
		t.Errorf("the scene was too easy: %+v", f)
	}
}

// A line's players all come at once when its server has restarted.
func TestACrowdThatFillsTheUplinkAtOnceLosesNoOneAndKeepsUp(t *testing.T) {
	if _, err := playScene(t, scene{newSwarmGame(), linePlayers, 5 * time.Second, standardLink}); err != nil {
		t.Error(err)
	}
}

// misplaced has its first monster elsewhere than it shows it.
type misplaced struct{ *swarm }

func (m misplaced) Step(t *world.Tick[pacer, swarmLook]) {
	m.swarm.Step(t)
	m.at(t.Count).monsters[0].X += fixed.Int(5)
}

// flickering changes every monster's look on every tick.
type flickering struct{ *swarm }

func (f flickering) Step(t *world.Tick[pacer, swarmLook]) {
	for i := range f.monsters {
		f.monsters[i].Look.Health++
	}
	f.swarm.Step(t)
}

func TestSceneFindsPlantedFaults(t *testing.T) {
	for cause, plant := range map[string]func(*swarmGame){
		"a near monster was":    func(g *swarmGame) { g.Near = fixed.Int(300) },
		"monsters were in view": func(g *swarmGame) { g.Sight = fixed.Int(1500) },
		"one monster stayed wrong": func(g *swarmGame) {
			g.Rules = func(seed uint64, random rng.Source) world.Rules[pacer, swarmLook] {
				return misplaced{newSwarm(seed, random).(*swarm)}
			}
		},
		"a player received": func(g *swarmGame) {
			g.Rules = func(seed uint64, random rng.Source) world.Rules[pacer, swarmLook] {
				return flickering{newSwarm(seed, random).(*swarm)}
			}
		},
	} {
		game := newSwarmGame()
		plant(&game)
		_, err := playScene(t, scene{game, 2, 2 * time.Second, standardLink})
		wantBroken(t, err, cause)
	}
	standard := scene{players: standardPlayers, length: time.Minute, link: standardLink}
	err := standard.judge(sceneFigures{AgeP95: 136, AgeGrowth: 6, FarLagP95: 400, UpdatesPerS: 14, medianAge: time.Second})
	for _, cause := range []string{"were 136 ms old", "aged by 6 ms", "wrong for 400 ms", "14.0 updates", "updates queue"} {
		wantBroken(t, err, cause)
	}
}

func TestEngineChecksFindPlantedFaults(t *testing.T) {
	game := newSwarmGame()
	game.Sight = fixed.Int(2100)
	_, err := checkViewRange(game)
	wantBroken(t, err, "px away")

	_, err = checkSpeedCheat(newSwarmGame(), 2)
	wantBroken(t, err, "the cheat ran")
	game = newSwarmGame()
	game.Clamp = nil
	_, err = checkSpeedCheat(game, 1)
	wantBroken(t, err, "the cheat ran")
}

func TestCommandRunsAllChecksAndOverflowsLines(t *testing.T) {
	var out strings.Builder
	c := Command{Players: world.MaxPlayers + 1, Seconds: 1, Link: &netsim.Link{RTT: 50 * time.Millisecond}, JSON: true}
	planted := check{"planted", func(context.Context) (string, error) { return "", errors.New("broken") }}
	err := c.run(t.Context(), &report.Console{Out: &out, Err: io.Discard}, append([]check{planted}, engineChecks...))
	if err == nil || err.Error() != "planted: broken" {
		t.Errorf("got %v, want only the planted fault", err)
	}
	var got struct {
		OK     bool
		Lines  int
		Age    float64 `json:"age_p95_ms"`
		Checks []checkResult
	}
	if err := json.Unmarshal([]byte(out.String()), &got); err != nil || got.OK || got.Lines != 2 || got.Age < 25 || len(got.Checks) != 3 {
		t.Errorf("printed %s (%v)", &out, err)
	}
}
