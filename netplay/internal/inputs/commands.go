package inputs

import (
	"slices"

	"github.com/retick/retick/netplay/internal/wire"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

// A command is part of its seat's input at one frame, so it is acknowledged, relayed, fed and
// cut off by a drop just as that is. On the wire, runs that have commands end with a zero
// count and then those: each is its frame's distance from the first, and the command.

const (
	// A seat sends at most sendLimit bytes of commands in any limitSeconds of frames, and is
	// refused past takeLimit. The margin is for a process that has restarted, and so does
	// not know what its seat has just sent.
	limitSeconds = 2
	sendLimit    = 10 << 10
	takeLimit    = 32 << 10

	// Seats take turns at the frames on which a command may be larger than this. The commands
	// of any one frame then fit a packet, even with eight seats.
	largeCommand = sim.MaxPlayerSetupSize

	// runsBesideCommands is the bytes of runs that may go with commands which have used up a
	// packet's limit. With none, such a packet would hold one frame.
	runsBesideCommands = 2 << 10
)

// CommandRules say which commands a match takes. The zero value takes none.
type CommandRules struct {
	Names    []string
	TickRate int
}

// Allow lets the log take commands.
func (l *Log) Allow(rules CommandRules) {
	if len(rules.Names) > 0 {
		l.limits = &rules
	}
}

// weight returns the most bytes that a command takes in a packet.
func weight(c sim.Command) int { return c.Size() + 2 }

// fits reports whether a seat's next commands each have their turn, and keep within a limit.
func (l *Log) fits(next []rollback.Issued, limit int) bool {
	seat, span := next[0].Seat, sim.Frame(limitSeconds*l.limits.TickRate)
	var recent []rollback.Issued
	sum := 0
	for _, c := range l.Commands(next[0].Frame-span, next[0].Frame) {
		if c.Seat == seat {
			recent, sum = append(recent, c), sum+weight(c.Command)
		}
	}
	for _, c := range next {
		recent, sum = append(recent, c), sum+weight(c.Command)
		for recent[0].Frame <= c.Frame-span {
			recent, sum = recent[1:], sum-weight(recent[0].Command)
		}
		if sum > limit || len(c.Data) > largeCommand && int(c.Frame)%l.all.Len() != int(seat) {
			return false
		}
	}
	return true
}

// packWithCommands is Pack for a game that has commands. It also returns where the runs end, and the
// weight of their commands. Those keep to the limit, but for the first frame of an empty b.
func (l *Log) packWithCommands(b []byte, f Format, from, to sim.Frame, limit int) (_ []byte, end sim.Frame, total int) {
	for _, c := range l.Commands(from, to) {
		if !f.seats.Has(c.Seat) {
			continue
		}
		if len(b)+total+weight(c.Command) > limit && (c.Frame > from || len(b) > 0) {
			to = c.Frame
			break
		}
		total += weight(c.Command)
	}
	b, end = l.packRuns(b, f, from, to, max(limit-total, min(len(b)+runsBesideCommands, limit)))
	total = 0
	for _, c := range l.Commands(from, end) {
		if !f.seats.Has(c.Seat) {
			continue
		}
		if total == 0 {
			b = append(b, 0)
		}
		b, total = c.Append(wire.Number(b, c.Frame-from)), total+weight(c.Command)
	}
	return b, end, total
}

// readCommands reads what follows the zero count of runs that begin at start.
func readCommands(tail []byte, start sim.Frame) (list []rollback.Issued, ok bool) {
	for len(tail) > 0 {
		r := wire.NewReader(tail)
		c := rollback.Issued{Frame: start + sim.Frame(r.Number(2*rollback.MaxAhead))}
		c.Command, tail, ok = sim.CutCommand(r.Tail())
		if !ok {
			return nil, false
		}
		list = append(list, c)
	}
	return list, ok
}

// checkCommands reports whether the commands of the runs from start to end are well formed, and
// those that are new keep to the limits.
func (l *Log) checkCommands(tail []byte, f Format, start, end sim.Frame) bool {
	if l.limits == nil {
		return false
	}
	list, ok := readCommands(tail, start)
	var fresh [sim.MaxSeats][]rollback.Issued
	for i, c := range list {
		ordered := i == 0 || c.Frame > list[i-1].Frame || c.Frame == list[i-1].Frame && c.Seat > list[i-1].Seat
		if !ordered || c.Frame >= end || !f.seats.Has(c.Seat) || !slices.Contains(l.limits.Names, c.Name) {
			return false
		}
		if c.Frame >= l.Held(c.Seat) {
			fresh[c.Seat] = append(fresh[c.Seat], c)
		}
	}
	for _, next := range fresh {
		if next != nil && !l.fits(next, takeLimit) {
			return false
		}
	}
	return ok
}

// unpackCommands adds the commands of the frames that Unpack has just added.
func (l *Log) unpackCommands(runs []byte, f Format, start, from, end sim.Frame) {
	at, _ := l.countRuns(runs, f)
	list, _ := readCommands(runs[min(at+1, len(runs)):], start)
	for _, c := range list {
		if c.Frame >= from && c.Frame < end {
			l.AddCommand(c.Frame, c.Command)
		}
	}
}
