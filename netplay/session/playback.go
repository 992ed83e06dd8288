package session

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/internal/page"
	"github.com/retick/retick/netplay/internal/panics"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/replay"
	"github.com/retick/retick/sim"
)

// The bounds of [Playback.SetSpeed].
const (
	minSpeed = 1.0 / 64
	maxSpeed = 64
)

// Playback plays a replay through the same [View] and Effect hook as a [Session],
// so a game draws both alike. Call its methods from one goroutine.
//
// The stage is Linking while the file is opened, and then Running, or Over if it
// cannot be played or the game panics. At the last frame it stands still. [View.Match] goes up with
// each jump, and the effects that a jump passes are not reported.
type Playback[S any, I, E comparable] struct {
	opening chan opened[S, I, E]
	cancel  context.CancelFunc
	opened[S, I, E]
	effect func(rollback.Effect[E])

	view              View[S]
	previous, current S
	effects           []rollback.Effect[E]
	effectID          uint64
	paused            bool
	speed             float64
	frameAt           time.Time
}

type opened[S any, I, E comparable] struct {
	replay *replay.Replay
	player *replay.Player[S, I, E]
	layout *sim.Layout[S]
	err    error
}

// NewPlayback opens a replay in the background and plays it. The effect hook runs inside
// [Playback.Update], and may be nil.
func NewPlayback[S any, I, E comparable](game sim.Game[S, I, E], file File, effect func(rollback.Effect[E])) *Playback[S, I, E] {
	ctx, cancel := context.WithCancel(context.Background())
	p := &Playback[S, I, E]{opening: make(chan opened[S, I, E], 1), cancel: cancel, effect: effect, speed: 1}
	p.view.Stage, p.view.note = Linking, "Opening the replay"
	if runtime.GOOS == "js" {
		ctx = &yielding{Context: ctx}
	}
	go func() {
		defer cancel()
		var o opened[S, I, E]
		defer func() { p.opening <- o }()
		defer sim.CatchPanic(&o.err)
		o.layout, o.err = game.StateLayout()
		if o.err == nil {
			o.replay, o.err = file.Read()
		}
		if o.err == nil {
			o.player, o.err = replay.Open(ctx, game, o.replay)
		}
	}()
	return p
}

// yielding lets a page draw while a long job asks it for its error. WebAssembly
// has one thread, and preempts nothing.
type yielding struct {
	context.Context
	since time.Time
}

func (y *yielding) Err() error {
	if time.Since(y.since) > 30*time.Millisecond {
		time.Sleep(time.Millisecond)
		y.since = time.Now()
	}
	return y.Context.Err()
}

// Update brings the replay up to now, reports its effects, and returns what to draw.
func (p *Playback[S, I, E]) Update() *View[S] {
	now := time.Now()
	elapsed := now.Sub(p.frameAt)
	p.frameAt = now
	if elapsed > page.AwayAfter {
		elapsed = 0
	}
	return p.advance(elapsed)
}

func (p *Playback[S, I, E]) advance(elapsed time.Duration) *View[S] {
	p.guard(func() { p.play(elapsed) })
	return &p.view
}

// guard runs what calls the game's code, and ends the playback if that panics.
func (p *Playback[S, I, E]) guard(run func()) {
	if err := panics.Try(run); err != nil {
		p.fail(err)
	}
}

func (p *Playback[S, I, E]) fail(err error) {
	panics.Log(slog.Default(), err)
	p.view.Stage, p.view.Err, p.effects = Over, err, nil
}

func (p *Playback[S, I, E]) play(elapsed time.Duration) {
	v := &p.view
	if v.Stage == Linking && len(p.opening) > 0 {
		p.start(<-p.opening)
	} else if v.Stage == Running && !p.paused {
		v.Fraction += elapsed.Seconds() * p.speed * float64(p.replay.TickRate)
		for v.Fraction > 1 && p.step() {
			v.Fraction--
		}
		v.Fraction = min(v.Fraction, 1)
	}
	if v.Stage == Running {
		v.note = ""
		if v.Status.Frame == p.replay.Last() {
			v.note = strings.TrimSpace("The replay has ended. " + p.Warning())
		}
	}
	for i := 0; i < len(p.effects); i++ { // the hook may seek, which empties them
		effect := p.effects[i]
		p.effect(effect)
		effect.Stage = rollback.Confirmed
		p.effect(effect)
	}
	p.effects = p.effects[:0]
}

func (p *Playback[S, I, E]) start(o opened[S, I, E]) {
	v := &p.view
	if o.err != nil {
		p.fail(o.err)
		return
	}
	p.opened = o
	v.Stage, v.Previous, v.Current, v.Confirmed = Running, &p.previous, &p.current, &p.current
	v.Status.Phase, v.Status.Local = netplay.Watching, o.replay.Local&o.replay.Setup.AllSeats()
	p.Seek(0)
}

// step goes one frame on, and reports false at the end.
func (p *Playback[S, I, E]) step() bool {
	from, tick := p.player.Frame(), p.player.Step()
	if tick == nil {
		return false
	}
	if p.player.Frame() != from+1 {
		p.jumped()
		return true
	}
	p.previous, p.current = p.current, p.previous
	p.layout.Copy(&p.current, p.player.State())
	status := &p.view.Status
	status.Frame, status.Confirmed, status.Absent = from+1, from+1, tick.Absent
	for _, value := range tick.Effects {
		p.effectID++
		if p.effect != nil {
			p.effects = append(p.effects, rollback.Effect[E]{ID: p.effectID, Stage: rollback.Started, Frame: from, Value: value})
		}
	}
	return true
}

// jumped shows the player's frame, with nothing leading up to it.
func (p *Playback[S, I, E]) jumped() {
	p.layout.Copy(&p.previous, p.player.State())
	p.layout.Copy(&p.current, p.player.State())
	v := &p.view
	v.Status.Frame, v.Status.Confirmed, v.Match = p.player.Frame(), p.player.Frame(), v.Match+1
	p.effects = p.effects[:0]
}

// Seek jumps to a frame, or else to the next one that the replay has, or its last.
// It does nothing unless the stage is Running.
func (p *Playback[S, I, E]) Seek(frame sim.Frame) {
	if p.view.Stage == Running {
		p.guard(func() { p.seek(frame) })
	}
}

func (p *Playback[S, I, E]) seek(frame sim.Frame) {
	// The last step is taken apart from the others, to learn who is absent.
	frame = min(max(frame, 0), p.replay.Last())
	p.player.Seek(frame - 1)
	p.view.Status.Absent = 0
	for p.player.Frame() < frame {
		p.view.Status.Absent = p.player.Step().Absent
	}
	p.jumped()
	p.view.Fraction = 1
}

// Skip moves by a number of frames, either way, and across a gap if it would end in
// one. One frame forward is a step, with its effects. Any other move is a jump.
func (p *Playback[S, I, E]) Skip(frames int) {
	if p.view.Stage != Running {
		return
	}
	p.view.Fraction = 1
	if frames == 1 {
		p.guard(func() { p.step() })
		return
	}
	last := int(p.replay.Last())
	to := sim.Frame(min(int(p.player.Frame())+min(max(frames, -last), last), last))
	for _, span := range slices.Backward(p.replay.Spans) {
		if frames < 0 && span.First <= to {
			to = min(to, span.Last)
			break
		}
	}
	p.Seek(to)
}

// Pause stops or restarts the replay.
func (p *Playback[S, I, E]) Pause(paused bool) { p.paused = paused }

// SetSpeed sets how many seconds of the match pass in one. It returns the speed that it
// took, which is within 1/64 and 64.
func (p *Playback[S, I, E]) SetSpeed(speed float64) float64 {
	p.speed = min(speed, maxSpeed)
	if !(p.speed > minSpeed) { // so for NaN too
		p.speed = minSpeed
	}
	return p.speed
}

// Replay returns the file's names, spans and resyncs, or nil until it is open.
func (p *Playback[S, I, E]) Replay() *replay.Replay { return p.replay }

// Warning says, in words for a player, why the replay is less than the match that
// was played, or is "".
func (p *Playback[S, I, E]) Warning() string {
	if p.replay == nil {
		return ""
	}
	var sentences []string
	if err := p.player.Verdict.Mismatch; err != nil {
		sentences = append(sentences, fmt.Sprintf("It differs from the match that was played: %v.", err))
	}
	if err := p.replay.Damage; err != nil {
		sentences = append(sentences, fmt.Sprintf("It plays up to the damage: %v.", err))
	}
	return strings.Join(sentences, " ")
}

// Leave ends the playback, and the opening of its file.
func (p *Playback[S, I, E]) Leave() {
	p.cancel()
	p.view.Stage, p.view.note = Over, "You have left the replay"
}
