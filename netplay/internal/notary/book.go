package notary

import (
	"bytes"
	"cmp"
	"crypto/ed25519"
	"fmt"
	"slices"

	"github.com/retick/retick/netplay/internal/agree"
	"github.com/retick/retick/sim"
)

// maxEntry is the most bytes that one step adds to a log.
const maxEntry = 5 + sim.MaxSeats*sim.MaxInputSize

// mark is a frame at which the log is signed: one every half second, and the
// first at which the game is over.
type mark struct {
	frame      sim.Frame
	size       int
	digest     Digest
	signatures [][]byte // by machine, all checked
}

// Book is one player's record of a ranked match: the log, and who has signed how
// much of it. It runs the game by itself, so a desync cannot move the last mark.
type Book struct {
	terms  *Terms
	self   agree.Machine
	runner Runner
	window sim.Frame

	log     *Log
	replica replica
	over    bool
	marks   []*mark
	newest  agree.Frames // each machine's newest signature
	proven  sim.Frame    // the newest mark that every team has signed
	told    sim.Frame    // the newest that Terms.Proved has heard of, from any book

	inherited inherited
	err       error // why it will never sign again
}

// NewBook returns a player's book at frame 0. window is its prediction window.
func NewBook(terms *Terms, self agree.Machine, runner Runner, window int) (*Book, error) {
	if len(terms.Key) != ed25519.PrivateKeySize || !terms.Keys[self].Equal(terms.Key.Public()) {
		return nil, fmt.Errorf("the key is not the one registered for machine %d: a ranked match needs the key that it was made with", self)
	}
	return (&Book{terms: terms, self: self, runner: runner, window: sim.Frame(window)}).blank(), nil
}

// blank returns a book of the same player at frame 0.
func (b *Book) blank() *Book {
	return &Book{
		terms: b.terms, self: b.self, runner: b.runner, window: b.window,
		log: NewLog(b.terms.Setup.Seats, b.runner.inputSize), replica: b.runner.start(),
	}
}

// Add takes the next confirmed step. The log goes on after the game is over, for
// a player who comes back late, until it reaches a limit.
func (b *Book) Add(step Step) {
	if b.err != nil || b.full() {
		return
	}
	if b.over {
		b.log.Add(step)
		return
	}
	b.err = cmp.Or(b.checkInherited(step), b.replica.step(step))
	if b.err != nil {
		return
	}
	b.log.Add(step)
	_, b.over = b.replica.result()
	if b.over || b.log.frame%(b.runner.rate/2) == 0 {
		b.marks = append(b.marks, &mark{b.log.frame, len(b.log.data), b.log.Digest(), make([][]byte, len(b.terms.Machines))})
	}
}

func (b *Book) full() bool {
	return len(b.log.data) > MaxLog-maxEntry-b.runner.commandRoom || b.log.frame == MaxSeconds*b.runner.rate
}

// upTo returns the marks that are no later than a frame.
func (b *Book) upTo(frame sim.Frame) []*mark {
	n, _ := slices.BinarySearchFunc(b.marks, frame+1, func(m *mark, f sim.Frame) int { return cmp.Compare(m.frame, f) })
	return b.marks[:n]
}

// markAt returns nil for a frame that is not a mark.
func (b *Book) markAt(frame sim.Frame) *mark {
	if marks := b.upTo(frame); len(marks) > 0 && marks[len(marks)-1].frame == frame {
		return marks[len(marks)-1]
	}
	return nil
}

// Over reports whether the game is over.
func (b *Book) Over() bool { return b.over }

// Sealed reports whether the game is over, and that is proved.
func (b *Book) Sealed() bool { return b.over && b.told == b.marks[len(b.marks)-1].frame }

// Reached reports whether a signature for a frame can be judged yet.
func (b *Book) Reached(frame sim.Frame) bool { return b.over || frame <= b.log.frame }

// Held returns the frame of each machine's newest signature, or 0.
func (b *Book) Held() agree.Frames { return b.newest }

// Newest returns a machine's newest signature. It must have one.
func (b *Book) Newest(m agree.Machine) Signature { return b.markAt(b.newest[m]).signature(m) }

func (k *mark) signature(m agree.Machine) Signature {
	return Signature{Machine: m, Frame: k.frame, Bytes: [ed25519.SignatureSize]byte(k.signatures[m])}
}

// Take keeps a signature of one of the match's machines if it is for this log,
// and reports whether it is.
func (b *Book) Take(s *Signature) bool {
	k := b.markAt(s.Frame)
	if k == nil || !ed25519.Verify(b.terms.Keys[s.Machine], b.terms.Statement(k.frame, k.digest), s.Bytes[:]) {
		return false
	}
	b.keep(k, s.Machine, bytes.Clone(s.Bytes[:]))
	return true
}

func (b *Book) keep(k *mark, m agree.Machine, signature []byte) {
	k.signatures[m], b.newest[m] = signature, max(b.newest[m], k.frame)
	if b.terms.unsigned(func(m int) bool { return k.signatures[m] != nil }) == 0 {
		b.proven = max(b.proven, k.frame)
	}
}

// Update signs the newest mark if it may, and reports a longer proof. An error
// says why the history that this machine was handed is false.
func (b *Book) Update(maySign bool) error {
	if !b.anchored() || len(b.marks) == 0 {
		return b.err
	}
	last := b.marks[len(b.marks)-1]
	if maySign {
		b.sign(last)
		// A machine that is catching up skips marks, which another may have signed.
		for _, frame := range b.newest {
			if frame > b.proven {
				b.sign(b.markAt(frame))
			}
		}
	}
	if b.proven > b.told {
		k := b.markAt(b.proven)
		b.told = k.frame
		if b.terms.Proved != nil {
			b.terms.Proved(Proof{k.frame, b.log.data[:k.size:k.size], slices.Clone(k.signatures)}, b.over && k == last)
		}
	}
	return nil
}

func (b *Book) sign(k *mark) {
	if k.signatures[b.self] == nil {
		b.keep(k, b.self, ed25519.Sign(b.terms.Key, b.terms.Statement(k.frame, k.digest)))
	}
}
