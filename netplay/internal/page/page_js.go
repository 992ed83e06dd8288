package page

import (
	"flag"
	"log/slog"
	"net/url"
	"sync"
	"sync/atomic"
	"syscall/js"

	"github.com/retick/retick/netplay/internal/browser"
	"github.com/retick/retick/netplay/lobby"
)

// visibility follows the page, since asking it on every tick would be slow.
var visibility = sync.OnceValue(func() *atomic.Bool {
	isHidden, document := new(atomic.Bool), js.Global().Get("document")
	if document.Truthy() { // there is none under Node
		read := func(js.Value) { isHidden.Store(document.Get("hidden").Bool()) }
		read(js.Undefined())
		browser.Listen(document, "visibilitychange", read)
	}
	return isHidden
})

func hidden() bool { return visibility().Load() }

func pageURL() *url.URL {
	if location := js.Global().Get("location"); location.Truthy() {
		if page, err := url.Parse(location.Get("href").String()); err == nil {
			return page
		}
	}
	return new(url.URL)
}

// Server returns the server that the page came from, or "" for a file.
func Server() string {
	server, _ := lobby.ParseServer(pageURL().String())
	return server
}

// Browser names the browser and the system beneath it, such as "Firefox 140 for Windows". It is "" if it knows neither.
func Browser() string {
	if navigator := js.Global().Get("navigator"); navigator.Truthy() {
		return browserOf(navigator.Get("userAgent").String())
	}
	return ""
}

// Address returns the page's address with no query, or "" for a file.
func Address() string {
	if Server() == "" {
		return ""
	}
	page := pageURL()
	page.RawQuery, page.ForceQuery, page.Fragment = "", false, ""
	return page.String()
}

// The address of a page in a room gets passed on as an invitation. So the keys that
// describe the player move to the history entry's state, which a reload keeps and a
// copy of the address does not.
var personalKeys = [...]string{"name", "profile", "players", "delay", "prediction-window", "link"}

const stateKey = "retickQuery"

// personalQuery returns the keys that have been moved there.
func personalQuery() (rawQuery string) {
	_ = browser.Try(func() { // most pages have no such state
		kept := browser.Get(js.Global().Get("history"), "state").Get(stateKey)
		if kept.Type() == js.TypeString {
			rawQuery = kept.String()
		}
	})
	return rawQuery
}

// Arguments returns the command line that the address stands for.
func Arguments(flags *flag.FlagSet) []string {
	return QueryArguments(flags, personalQuery()+"&"+pageURL().RawQuery)
}

// ShowRoom makes the page's address lead to a room under key. So a reload returns to
// this room, not to the launch's.
func ShowRoom(key, code, server string) {
	editAddress(func(query url.Values) {
		for _, old := range [...]string{"create", "join", "room", "watch", "queue", "ranked", "replay", "local", "server"} {
			query.Del(old)
		}
		query.Set(key, code)
		if server != Server() {
			query.Set("server", server)
		}
	})
}

// HideRoom takes a room out of the page's address, unless that has moved on to another.
// The text is its code, or what the launch had in place of one.
func HideRoom(text string) {
	editAddress(func(query url.Values) {
		for _, key := range [...]string{"join", "room", "watch"} {
			if query.Get(key) == text {
				query.Del(key)
			}
		}
	})
}

func editAddress(edit func(query url.Values)) {
	page := pageURL()
	query, personal := parseQuery(page.RawQuery), parseQuery(personalQuery())
	edit(query)
	query.Del("passphrase") // which is kept nowhere
	for _, key := range personalKeys {
		if query.Has(key) {
			personal.Set(key, query.Get(key))
			query.Del(key)
		}
	}
	page.RawQuery = query.Encode()
	err := browser.Try(func() {
		js.Global().Get("history").Call("replaceState", map[string]any{stateKey: personal.Encode()}, "", page.String())
	})
	if err != nil {
		slog.Info("cannot change the page's address", "reason", err)
	}
}

// KeepBrowserKeys keeps the browser's own keys from Ebitengine, which swallows every
// key that reaches its canvas, even reload.
func KeepBrowserKeys() {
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
