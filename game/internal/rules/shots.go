package rules

import (
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

// FadeTicks is how long a spent shot bursts for.
const FadeTicks = 24

// fire launches the current move's shot in place of the fighter's oldest. Each
// fighter has shots of its own, so none can crowd out another's.
func (s *State) fire(seat sim.Seat) {
	f, shots := &s.Fighters[seat], &s.Shots[seat]
	oldest := &shots[0]
	for i := range shots {
		if shot := &shots[i]; shot.Life < oldest.Life || shot.Life == oldest.Life && shot.Fade < oldest.Fade {
			oldest = shot
		}
	}
	launch := f.Move().Shot
	from := f.Pos.Add(fixed.Vec{X: f.Facing.of(launch.From.X), Y: launch.From.Y})
	*oldest = Shot{Pos: from, Facing: f.Facing, Slot: f.Slot, Life: launch.Life}
}

// firedBy returns the move that fired the shot.
func (shot *Shot) firedBy(f *Fighter) *Move { return &f.Hero.Table().Moves[shot.Slot] }

func (shot *Shot) reach(f *Fighter) Box { return shot.firedBy(f).Reach.at(shot.Pos, shot.Facing) }

func (shot *Shot) burst() { shot.Life, shot.Fade = 0, FadeTicks }

// flyShots moves every shot, then bursts those that meet an opposing one.
func (s *State) flyShots(t *tick) {
	type flying struct {
		shot    *Shot
		owner   sim.Seat
		clashed bool
	}
	var all [MaxFighters * MaxShots]flying
	live := all[:0]
	for i := range s.InPlay() {
		for j := range s.Shots[i] {
			shot := &s.Shots[i][j]
			if !countDown(&shot.Life) {
				countDown(&shot.Fade)
				continue
			}
			vel := shot.firedBy(&s.Fighters[i]).Shot.Vel
			next := shot.Pos.Add(fixed.Vec{X: shot.Facing.of(vel.X), Y: vel.Y})
			if shot.Pos = s.Map.Table().Bounds.clamp(next); shot.Pos != next || shot.Life == 0 {
				shot.burst()
				continue
			}
			live = live[:len(live)+1]
			live[len(live)-1] = flying{shot: shot, owner: sim.Seat(i)}
		}
	}
	for i := range live {
		for j := range i {
			a, b := &live[i], &live[j]
			if s.Team(a.owner) != s.Team(b.owner) && a.shot.reach(&s.Fighters[a.owner]).overlaps(b.shot.reach(&s.Fighters[b.owner])) {
				a.clashed, b.clashed = true, true
				t.Emit(Effect{Kind: Clashed, Seat: b.owner, By: a.owner})
			}
		}
	}
	for _, flight := range live {
		if flight.clashed {
			flight.shot.burst()
		}
	}
}
