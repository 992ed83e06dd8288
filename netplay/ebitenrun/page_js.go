package ebitenrun

import (
	"flag"
	"net/url"
	"sync/atomic"
	"syscall/js"

	"github.com/retick/retick/netplay/lobby"
)

var hidden atomic.Bool

func preparePage() {
	document := js.Global().Get("document")
	document.Call("addEventListener", "visibilitychange", js.FuncOf(func(js.Value, []js.Value) any {
		hidden.Store(document.Get("hidden").Bool())
		return nil
	}))
	// Ebitengine swallows every key that reaches its canvas, even reload.
	const capture = true
	js.Global().Call("addEventListener", "keydown", js.FuncOf(func(_ js.Value, args []js.Value) any {
		event := args[0]
		code, chord := event.Get("code").String(), event.Get("ctrlKey").Truthy() || event.Get("metaKey").Truthy()
		if code == "F5" || code == "F11" || code == "F12" || chord && code == "KeyR" {
			event.Call("stopPropagation")
		}
		return nil
	}), capture)
}

func pageHidden() bool { return hidden.Load() }

func pageURL() *url.URL {
	if location := js.Global().Get("location"); location.Truthy() {
		if page, err := url.Parse(location.Get("href").String()); err == nil {
			return page
		}
	}
	return new(url.URL)
}

// pageServer returns the server that the page came from, or "" for a file.
func pageServer() string {
	server, _ := lobby.ParseServer(pageURL().String())
	return server
}

func arguments(flags *flag.FlagSet) []string { return queryArguments(flags, pageURL().RawQuery) }

// showRoom makes the page's address lead to a room under key, or to none if
// code is empty. So a reload returns to this room, not to the launch's.
func showRoom(key, code, server string) {
	history := js.Global().Get("history")
	if !history.Truthy() {
		return
	}
	page := pageURL()
	query := parseQuery(page.RawQuery)
	for _, old := range [...]string{"create", "join", "room", "watch", "queue", "ranked", "replay", "local"} {
		query.Del(old)
	}
	if code != "" {
		query.Set(key, code)
		if query.Del("server"); server != pageServer() {
			query.Set("server", server)
		}
	}
	page.RawQuery = query.Encode()
	history.Call("replaceState", nil, "", page.String())
}
