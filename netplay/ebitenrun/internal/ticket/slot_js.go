package ticket

import (
	"crypto/sha256"
	"fmt"
	"syscall/js"
	"time"
)

// answerWait is how long a tab that holds a ticket is given to say so.
const answerWait = time.Second

// slot is a key in sessionStorage, which outlasts a reload and is the tab's own.
//
// A duplicated tab starts with a copy of it, though. So a holder marks the slot
// until its page goes away, and a page that finds the mark asks the other tabs
// whether the holder lives or has crashed. Web Locks would be simpler, but pages
// on plain HTTP, as on a LAN, do not have them.
type slot struct {
	key, token string
	channel    js.Value
	listeners  []listener
}

type listener struct {
	target js.Value
	event  string
	handle js.Func
}

func newSlot(game string) *slot { return &slot{key: "retick/" + game + "/seat"} }

func claimSlot(game string, fits func(Ticket) bool) (*slot, Ticket) {
	s := newSlot(game)
	t, ok := decode([]byte(stored(s.key)))
	if !ok || !fits(t) {
		return nil, Ticket{}
	}
	s.connect(t)
	if stored(s.mark()) != "" && s.heldElsewhere() {
		s.erase()
		s.unlock()
		return nil, Ticket{}
	}
	s.lock()
	return s, t
}

func freeSlot(game string, t Ticket) (*slot, error) {
	s := newSlot(game)
	s.connect(t)
	s.lock()
	return s, nil
}

func (s *slot) mark() string { return s.key + "/held" }

func (s *slot) connect(t Ticket) {
	s.token = t.Token
	s.channel = js.Global().Get("BroadcastChannel").New(fmt.Sprintf("%s/%x", s.key, sha256.Sum256([]byte(t.Token))))
}

func (s *slot) heldElsewhere() bool {
	answer := make(chan struct{}, 1)
	s.listen(s.channel, "message", func(event js.Value) {
		if event.Get("data").String() == "held" && len(answer) == 0 {
			answer <- struct{}{}
		}
	})
	s.channel.Call("postMessage", "held?")
	select {
	case <-answer:
		return true
	case <-time.After(answerWait):
		return false
	}
}

func (s *slot) lock() {
	mark := func(js.Value) { storage("setItem", s.mark(), "yes") }
	mark(js.Undefined())
	s.listen(js.Global(), "pageshow", mark)
	s.listen(js.Global(), "pagehide", func(js.Value) { storage("removeItem", s.mark()) })
	s.listen(s.channel, "message", func(event js.Value) {
		if event.Get("data").String() == "held?" {
			s.channel.Call("postMessage", "held")
		}
	})
}

func (s *slot) listen(target js.Value, event string, handle func(js.Value)) {
	f := js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	})
	target.Call("addEventListener", event, f)
	s.listeners = append(s.listeners, listener{target, event, f})
}

func (s *slot) write(data []byte) error {
	_, err := storage("setItem", s.key, string(data))
	return err
}

// superseded reports whether the tab has entered another room since, as it may
// while this one is still being left.
func (s *slot) superseded() bool {
	t, ok := decode([]byte(stored(s.key)))
	return ok && t.Token != s.token
}

func (s *slot) erase() {
	if !s.superseded() {
		storage("removeItem", s.key)
	}
}

func (s *slot) unlock() {
	for _, l := range s.listeners {
		l.target.Call("removeEventListener", l.event, l.handle)
		l.handle.Release()
	}
	s.channel.Call("close")
	if !s.superseded() {
		storage("removeItem", s.mark())
	}
}

func stored(key string) string {
	if value, err := storage("getItem", key); err == nil && value.Truthy() {
		return value.String()
	}
	return ""
}

// storage calls a method of sessionStorage. Where the browser forbids storage,
// even naming it throws, which Go can catch only in a call.
func storage(method string, args ...any) (result js.Value, err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("sessionStorage: %v", thrown)
		}
	}()
	return js.Global().Get("Reflect").Call("get", js.Global(), "sessionStorage").Call(method, args...), nil
}
