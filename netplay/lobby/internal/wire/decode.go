package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/retick/retick/netplay"
	"github.com/retick/retick/sim"
)

// Limits on what a message holds.
const (
	MaxClientMessage = 8 << 10  // bytes
	MaxServerMessage = 32 << 10 // bytes
	MaxSignalText    = 4 << 10  // bytes
	MaxNameLength    = 24       // code points
	maxWord          = 64       // bytes of a token, a process or a signal's kind
	maxICEServers    = 8
)

// Encode returns a message's JSON.
func Encode(m Message) []byte {
	data, err := json.Marshal(m)
	if err != nil {
		panic(err) // a Message holds nothing that JSON cannot
	}
	return data
}

// Decode parses a message and checks it against every limit, so that neither
// side needs to doubt what it returns. A hello of another version gives
// [BadVersion].
func Decode(data []byte) (Message, error) {
	if len(data) > MaxServerMessage {
		return Message{}, errors.New("the message is too long")
	}
	var m Message
	err := json.Unmarshal(data, &m)
	// Another version's fields may have other types, so this comes first.
	if m.Type == TypeHello && m.Hello != nil && m.Hello.Version != Version {
		return Message{}, BadVersion
	}
	if err == nil {
		err = m.check()
	}
	if err != nil {
		return Message{}, err
	}
	return m, nil
}

func (m Message) check() error {
	switch {
	case m.Type == TypeHello && m.Hello != nil:
		return m.Hello.Check()
	case m.Type == TypeWelcome && m.Welcome != nil && m.Room != nil:
		return errors.Join(m.Welcome.check(), m.Room.check())
	case m.Type == TypeRoom && m.Room != nil:
		return m.Room.check()
	case m.Type == TypeSignal && m.Signal != nil:
		return m.Signal.check()
	case m.Type == TypeICE && m.ICE != nil:
		if len(m.ICE.Servers) > maxICEServers {
			return errors.New("there are too many ICE servers")
		}
	case m.Type == TypeHello, m.Type == TypeWelcome, m.Type == TypeICE, m.Type == TypeRoom, m.Type == TypeSignal:
		return fmt.Errorf("the %s message is empty", m.Type)
	case m.Type == "" || len(m.Error) > maxWord:
		return errors.New("the message has no type, or its error is too long")
	}
	return nil
}

// Check reports what a server would refuse, in the words of the client's API.
func (h Hello) Check() error {
	switch {
	case h.Game == "" || len(h.Game) > sim.MaxNameSize:
		return fmt.Errorf("Options.Game has %d bytes: give it the game's name, of 1 to %d", len(h.Game), sim.MaxNameSize)
	case h.Process == "" || max(len(h.Process), len(h.Token), len(h.Code)) > maxWord:
		return errors.New("the process, token or code has the wrong length")
	}
	switch h.Action {
	case Watch, Resume, Reconnect:
		return nil
	case Join:
		return checkSeats(h.Seats, sim.MaxSeats)
	case Create:
		if h.Spec == nil {
			return errors.New("the room to create is not described")
		}
		if err := h.Spec.check(); err != nil {
			return err
		}
		return checkSeats(h.Seats, h.Spec.Players)
	}
	return errors.New("the action is unknown")
}

func checkSeats(seats, most int) error {
	if seats < 1 || seats > most {
		return fmt.Errorf("Options.Seats is %d: a machine takes 1 to %d here", seats, most)
	}
	return nil
}

func (s Spec) check() error {
	switch {
	case s.Seats < 1 || s.Seats > sim.MaxSeats:
		return fmt.Errorf("RoomSpec.Seats is %d: a match holds 1 to %d", s.Seats, sim.MaxSeats)
	case s.Players < 1 || s.Players > s.Seats:
		return fmt.Errorf("RoomSpec.Players is %d: use 1 to %d, the number of seats", s.Players, s.Seats)
	case len(s.Options) > sim.MaxOptionsSize || !utf8.ValidString(s.Options):
		return fmt.Errorf("RoomSpec.Options must be UTF-8 text of at most %d bytes", sim.MaxOptionsSize)
	}
	return nil
}

func (w Welcome) check() error {
	if !ValidCode(w.Code) || len(w.Token) > maxWord || len(w.ICE.Servers) > maxICEServers {
		return errors.New("the welcome's code, token or ICE servers are out of bounds")
	}
	return nil
}

func (r Room) check() error {
	if len(r.Members) > netplay.MaxPeers || r.Self < 0 || r.Self >= len(r.Members) {
		return errors.New("the room's members are out of bounds")
	}
	for _, m := range r.Members {
		if m.ID >= netplay.MaxPeers || m.Name != CleanName(m.Name) {
			return errors.New("a member's ID or name is out of bounds")
		}
	}
	if r.Match != nil && (len(r.Match.Machines) == 0 || len(r.Match.Machines) > sim.MaxSeats) {
		return errors.New("the match's machines are out of bounds")
	}
	return r.Spec.check()
}

func (s Signal) check() error {
	if max(s.From.ID, s.To.ID) >= netplay.MaxPeers || len(s.Kind) > maxWord || len(s.Text) > MaxSignalText {
		return errors.New("the signal is out of bounds")
	}
	return nil
}

// CleanName makes a name one line of at most MaxNameLength code points, with
// nothing in it that steers a terminal or turns the text around it. The two
// joiners stay, since Persian and emoji need them.
func CleanName(name string) string {
	name = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case r == '\u200c' || r == '\u200d':
			return r
		case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf):
			return -1
		}
		return r
	}, name)
	runes := []rune(strings.Join(strings.Fields(name), " "))
	return strings.TrimSpace(string(runes[:min(len(runes), MaxNameLength)]))
}
