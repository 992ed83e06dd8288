package lobby

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall/js"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// maxUnread bounds the messages that wait for read.
const maxUnread = 256

var errHungUp = errors.New("the socket is closed")

// webSocket is the browser's own. The library that the desktop uses would link
// net/http into every game's download.
//
// WebAssembly runs one goroutine at a time, and none of these methods yields
// between a check and its consequence, so there is no lock. Nor may there be one:
// a handler that blocks stops the page.
type webSocket struct {
	value    js.Value
	handlers map[string]js.Func
	unread   chan []byte // closed once err is set
	err      error
}

// dialWebSocket takes an http or https URL.
func dialWebSocket(ctx context.Context, url string) (*webSocket, error) {
	value, err := newWebSocket("ws" + strings.TrimPrefix(url, "http"))
	if err != nil {
		return nil, err
	}
	w := &webSocket{value: value, handlers: map[string]js.Func{}, unread: make(chan []byte, maxUnread)}
	settled := make(chan struct{}, 2)
	w.on("onopen", func(js.Value) { settled <- struct{}{} })
	w.on("onmessage", func(event js.Value) { w.arrived(event.Get("data")) })
	hangUp := func(js.Value) {
		w.end(errHungUp)
		settled <- struct{}{}
	}
	w.on("onerror", hangUp)
	w.on("onclose", hangUp)
	select {
	case <-settled:
	case <-ctx.Done():
		w.end(ctx.Err())
	}
	return w, w.err
}

// newWebSocket catches what the browser throws at a malformed URL, or at an
// insecure one on a secure page.
func newWebSocket(url string) (value js.Value, err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("the browser refuses %s: %v", url, thrown)
		}
	}()
	return js.Global().Get("WebSocket").New(url), nil
}

func (w *webSocket) on(property string, handle func(event js.Value)) {
	w.handlers[property] = js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	})
	w.value.Set(property, w.handlers[property])
}

func (w *webSocket) arrived(data js.Value) {
	if data.Type() != js.TypeString {
		w.end(errors.New("the server sent a message that is not text"))
		return
	}
	switch text := data.String(); {
	case len(text) > wire.MaxServerMessage:
		w.end(fmt.Errorf("the server sent a message of more than %d bytes", wire.MaxServerMessage))
	case len(w.unread) == maxUnread:
		w.end(fmt.Errorf("more than %d messages are unread", maxUnread))
	default:
		w.unread <- []byte(text)
	}
}

// read closes the socket if ctx ends first. Messages that came before the end are
// still read.
func (w *webSocket) read(ctx context.Context) ([]byte, error) {
	select {
	case data, open := <-w.unread:
		if open {
			return data, nil
		}
	case <-ctx.Done():
		w.end(ctx.Err())
	}
	return nil, w.err
}

func (w *webSocket) write(ctx context.Context, data []byte) error {
	if err := cmp.Or(w.err, ctx.Err()); err != nil {
		return err
	}
	w.value.Call("send", string(data))
	return nil
}

// close does not wait for the server. The browser first sends what was written.
func (w *webSocket) close() { w.end(errHungUp) }

// end keeps the first cause. No handler runs after it.
func (w *webSocket) end(cause error) {
	if w.err != nil {
		return
	}
	w.err = cause
	close(w.unread)
	for property, handler := range w.handlers {
		w.value.Set(property, js.Null())
		handler.Release()
	}
	w.value.Call("close")
}
