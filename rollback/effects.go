package rollback

import "github.com/retick/retick/sim"

// Stage is how far an effect has come.
type Stage uint8

const (
	// Started is an effect's first appearance: play the sound now.
	Started Stage = iota
	// Confirmed means that it really happened.
	Confirmed
	// Cancelled means that it was a wrong prediction: stop it, if it still shows.
	Cancelled
)

// String returns the stage's name in lower case.
func (s Stage) String() string { return [...]string{"started", "confirmed", "cancelled"}[s] }

// Effect reports on a value that a step emitted. One that a rollback moves by
// up to 50 ms is still the same effect.
type Effect[E comparable] struct {
	ID    uint64 // the same at each stage, and never used for another effect
	Stage Stage
	Frame sim.Frame // the frame of the step that last emitted it
	Value E
}

// effectLog holds the effects that are started and not yet confirmed or cancelled.
type effectLog[E comparable] struct {
	report func(Effect[E])
	slack  sim.Frame // how far an effect may move
	open   []openEffect[E]
	lastID uint64
}

type openEffect[E comparable] struct {
	Effect[E]
	orphan bool // a rollback undid its step, and no step has emitted it again
}

func newEffectLog[E comparable](rate int, report func(Effect[E])) effectLog[E] {
	return effectLog[E]{report: report, slack: sim.Frame(max(rate/20, 1)), open: make([]openEffect[E], 0, 256)}
}

// rewind orphans the effects of frame and later.
func (l *effectLog[E]) rewind(frame sim.Frame) {
	for i := range l.open {
		if l.open[i].Frame >= frame {
			l.open[i].orphan = true
		}
	}
}

// emitAll takes the effects of a step.
func (l *effectLog[E]) emitAll(values []E, frame sim.Frame) {
	if l.report == nil {
		return
	}
	for _, value := range values {
		l.emit(value, frame)
	}
}

// emit claims the nearest equal orphan, or else starts a new effect.
func (l *effectLog[E]) emit(value E, frame sim.Frame) {
	var nearest *openEffect[E]
	gap := l.slack + 1
	for i := range l.open {
		e := &l.open[i]
		if d := max(e.Frame-frame, frame-e.Frame); e.orphan && d < gap && e.Value == value {
			nearest, gap = e, d
		}
	}
	if nearest != nil {
		nearest.Frame, nearest.orphan = frame, false
		return
	}
	l.lastID++
	started := Effect[E]{ID: l.lastID, Stage: Started, Frame: frame, Value: value}
	l.open = append(l.open, openEffect[E]{Effect: started})
	l.report(started)
}

// resolve closes what the confirmed frame decides. An orphan stays open while a
// later rollback could bring it back, or it would start a second time.
func (l *effectLog[E]) resolve(confirmed sim.Frame) {
	kept := l.open[:0]
	for _, e := range l.open {
		switch {
		case !e.orphan && e.Frame < confirmed:
			e.Stage = Confirmed
		case e.orphan && e.Frame+l.slack < confirmed:
			e.Stage = Cancelled
		default:
			kept = append(kept, e)
			continue
		}
		l.report(e.Effect)
	}
	l.open = kept
}
