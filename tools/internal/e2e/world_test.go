//go:build e2e

package e2e

import (
	"slices"
	"testing"
)

// worldStatus is the open world's part of a status line.
type worldStatus struct {
	Connected, Typing bool
	Line, Self        int
	PingMS            int `json:"ping_ms"`
	Hero              string
	X, Kills          int
	Round, Watched    int
	Off, Members      []string
	Players, Monsters []sighting
	Chat              []remark
}

type sighting struct {
	Name                 string
	ID, X, Y, Health, By int
}

func TestWindowAndBrowserHuntTogether(t *testing.T) {
	s := serve(t)
	ann := newBrowser(t).stage(s, "Ann", "line=7&hero=kestrel&link=rtt=100ms")
	bo := s.window("Bo")
	bo.choose("Open world")
	bo.onScreen("world-gate")
	bo.turnTo(option{"Hero", "Sorrel"}, func() { bo.focusOn("Hero"); bo.tap(right) })
	bo.focusOn("Line")
	bo.tap("7")
	bo.until("the line typed", func(s status) bool { return s.value("Line") == "7" })
	bo.screenshot("gate")
	bo.tap(enter)

	party := [...]*hunter{{player: ann.player}, {player: bo.player}}
	for i, h := range party {
		friend := party[1-i].name
		here := h.until(friend+"'s hero", func(s status) bool {
			return slices.ContainsFunc(s.World.Players, func(p sighting) bool { return p.Name == friend })
		}).World
		if want := [...]string{"Kestrel", "Sorrel"}[i]; here.Line != 7 || here.Hero != want {
			t.Fatalf("%s is %s in line %d, want %s in line 7", h.name, here.Hero, here.Line, want)
		}
	}
	bo.tap("1")
	ann.until("Bo's greeting", func(s status) bool { return slices.Contains(s.World.Chat, remark{"Bo", "Hello!"}) })
	ann.screenshot("camp")
	ann.tap(showStats)
	ann.until("the link's lag", func(s status) bool { return s.World.PingMS >= 100 && s.says("kbit/s") })

	t.Logf("both hit the %s that fell", huntTogether(t, party).Name)
	for _, h := range party {
		h.steer("")
		h.until("the server's credit for a kill", func(s status) bool { return s.World.Kills > 0 })
		h.screenshot("hunt")
	}

	bo.tap(escape)
	bo.onScreen("world-menu")
	bo.choose("Leave the world")
	bo.onScreen("title")
	ann.until("Bo gone", func(s status) bool { return slices.Equal(s.World.Members, []string{"Ann"}) })
}

// hunter is a player who remembers what has befallen each monster on its screen.
type hunter struct {
	*player
	held    key
	studied int                  // status lines
	hitBy   map[int]map[int]bool // by monster, and then player
	shared  []sighting           // monsters that fell once two players had hit them
}

func (h *hunter) study() {
	if h.hitBy == nil {
		h.hitBy = map[int]map[int]bool{}
	}
	for seen := h.seen(); h.studied < len(seen); h.studied++ {
		for _, m := range seen[h.studied].World.Monsters {
			if h.hitBy[m.ID] == nil || m.Health == 255 { // it is new, or has mended
				h.hitBy[m.ID] = map[int]bool{}
			}
			if m.Health < 255 && m.By != 0 {
				h.hitBy[m.ID][m.By] = true
			}
			if m.Health == 0 && len(h.hitBy[m.ID]) == 2 {
				h.shared = append(h.shared, m)
			}
		}
	}
}

// steer holds one key, or none.
func (h *hunter) steer(k key) {
	if k != h.held && h.held != "" {
		h.keyUp(h.held)
	}
	if k != h.held && k != "" {
		h.keyDown(k)
	}
	h.held = k
}

// huntTogether returns a monster that each hunter saw both hit, and saw fall. They go
// from one to the next until that happens, so a missed frame or a death only delays it.
func huntTogether(t *testing.T, party [2]*hunter) (slain sighting) {
	t.Helper()
	const reach, wait = 100, 250
	if !eventually(patience, func() bool {
		for _, h := range party {
			h.study()
		}
		for _, slain = range party[0].shared {
			if slices.ContainsFunc(party[1].shared, func(m sighting) bool { return m.ID == slain.ID }) {
				return true
			}
		}
		views := [...]worldStatus{party[0].now().World, party[1].now().World}
		prey, found := nearestPrey(views[0])
		for i, h := range party {
			gap, friendsGap := prey.X-views[i].X, prey.X-views[1-i].X
			switch {
			case gap > reach || !found:
				h.steer(runRight)
			case gap < -reach:
				h.steer(runLeft)
			default:
				h.steer("")
			}
			// One who has had a hit leaves the next to the other.
			hits := h.hitBy[prey.ID]
			if found && max(gap, -gap, friendsGap, -friendsGap) < wait && (!hits[views[i].Self] || hits[views[1-i].Self]) {
				h.tap(attack)
			}
		}
		party[0].awaitFrames(1)
		return false
	}) {
		t.Fatal("no monster fell to both players")
	}
	return slain
}

// nearestPrey returns the nearest living monster that a hero on the ground can hit.
func nearestPrey(w worldStatus) (prey sighting, found bool) {
	far := func(m sighting) int { return max(m.X-w.X, w.X-m.X) }
	for _, m := range w.Monsters {
		if m.Health > 0 && m.Y < 60 && (!found || far(m) < far(prey)) {
			prey, found = m, true
		}
	}
	return prey, found
}
