//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

// chromiumFlags stand in for those of go-rod's launcher, which turn the
// throttling of hidden tabs off. Here it is on, as in a player's browser.
var chromiumFlags = []string{
	"--headless", "--remote-debugging-port=0", "--no-first-run", "--no-startup-window", "--mute-audio",
	"--disable-dev-shm-usage", "--disable-breakpad", "--password-store=basic", "--log-level=3",
	"--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-compositing",
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
	"--disable-default-apps", "--disable-extensions", "--no-proxy-server",
}

// loopbackChromiumFlags are those that no player's browser has.
var loopbackChromiumFlags = []string{
	// Nothing leaves loopback.
	"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
	"--disable-features=WebRtcHideLocalIpsWithMdns,MediaRouter,DialMediaRouteProvider,OptimizationHints," +
		// The browser's own pages and its spare renderer would take a fifth of the tests' time.
		"WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI,SpareRendererForSitePerProcess",

	// WebRTC offers 127.0.0.1 only to a page that may list the interfaces.
	"--allow-loopback-in-peer-connection", "--use-fake-ui-for-media-stream",
}

type browser struct {
	t   *testing.T
	rod *rod.Browser
}

func newBrowser(t *testing.T, flags ...string) *browser {
	t.Helper()
	return newBrowserOn(t, nil, flags...)
}

func newBrowserOn(t *testing.T, m *machine, flags ...string) *browser {
	t.Helper()
	// Not t.TempDir, which fails the test if a dying child still writes there.
	profile, err := os.MkdirTemp("", "retick-chromium")
	check(t, err)
	t.Cleanup(func() { eventually(patience, func() bool { return os.RemoveAll(profile) == nil }) })
	flags = append(append(flags, "--user-data-dir="+profile), chromiumFlags...)
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // the sandbox refuses root
	}
	p := m.start(t, "chromium", []string{"XDG_CONFIG_HOME=" + profile, "TMPDIR=" + profile}, "chromium", m.confined(loopbackChromiumFlags, flags...)...)
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(cancel)
	socket := &cdp.WebSocket{Dialer: m}
	check(t, socket.Connect(ctx, p.after(&p.stderr, "DevTools listening on "), nil))
	b := rod.New().Context(ctx).Client(cdp.New().Start(socket)).NoDefaultDevice()
	check(t, b.Connect())
	return &browser{t, b}
}

// page is Arena in a tab.
type page struct {
	*player
	*tab
}

// play opens the server's page with a query, as a player who is always ready.
func (b *browser) play(s *server, name, query string) page {
	b.t.Helper()
	return b.stage(s, name, "ready&"+query)
}

// stage is play for one who has to choose Ready.
func (b *browser) stage(s *server, name, query string) page {
	b.t.Helper()
	p := b.blank(name)
	p.visit(s.url + "/?status&name=" + name + "&" + query)
	return p
}

// creating returns the query that creates a room with these options.
func creating(options string) string { return "create=" + url.QueryEscape(options) }

// blank opens a window, since only the front tab of each one is drawn.
func (b *browser) blank(name string) page {
	b.t.Helper()
	rodPage, err := b.rod.Page(proto.TargetCreateTarget{NewWindow: true})
	check(b.t, err)
	check(b.t, rodPage.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: screenWidth, Height: screenHeight, DeviceScaleFactor: 1}))
	tab := &tab{browser: b, page: rodPage}
	go rodPage.EachEvent(tab.onConsole, tab.onException)()
	b.t.Cleanup(func() {
		if b.t.Failed() {
			b.t.Logf("%s's console ends:\n%s", name, tab.console.tail())
		}
	})
	return page{newPlayer(b.t, name, tab, &tab.statuses), tab}
}

type tab struct {
	browser                   *browser
	page                      *rod.Page
	statuses, console, faults transcript
}

func (t *tab) onConsole(event *proto.RuntimeConsoleAPICalled) {
	if len(event.Args) == 0 {
		return
	}
	line, to := event.Args[0].Value.Str(), &t.console
	if strings.HasPrefix(line, "{") {
		to = &t.statuses
	} else if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
		fmt.Fprintln(&t.faults, line)
	}
	fmt.Fprintln(to, line)
}

func (t *tab) onException(event *proto.RuntimeExceptionThrown) {
	text := event.ExceptionDetails.Text
	if thrown := event.ExceptionDetails.Exception; thrown != nil {
		text += " " + thrown.Description
	}
	fmt.Fprintln(&t.faults, text)
}

func (t *tab) fault() string { return t.faults.tail() }

// timed returns the page for a call that must not hang.
func (t *tab) timed() *rod.Page { return t.page.Timeout(patience) }

func (t *tab) visit(address string) {
	t.browser.t.Helper()
	check(t.browser.t, t.timed().Navigate(address))
}

// evaluate decodes the value of an expression, or of its promise, into result.
// It grants no user gesture, which would let the page play sound.
func evaluate[T any](t *tab, expression string) (result T) {
	t.browser.t.Helper()
	reply, err := proto.RuntimeEvaluate{Expression: expression, AwaitPromise: true, ReturnByValue: true}.Call(t.timed())
	check(t.browser.t, err)
	if reply.ExceptionDetails != nil {
		t.browser.t.Fatalf("%s threw %s", expression, reply.Result.Description)
	}
	check(t.browser.t, reply.Result.Value.Unmarshal(&result))
	return result
}

// await waits until an expression is true.
func (t *tab) await(expression string) {
	t.browser.t.Helper()
	if !eventually(patience, func() bool { return evaluate[bool](t, "Boolean("+expression+")") }) {
		t.browser.t.Fatal("never true:", expression)
	}
}

// hide opens another tab in front of this one, and returns how to come back.
func (t *tab) hide() (show func()) {
	test := t.browser.t
	test.Helper()
	check(test, proto.PageBringToFront{}.Call(t.timed()))
	front, err := proto.TargetCreateTarget{URL: "about:blank"}.Call(t.browser.rod)
	check(test, err)
	t.await("document.hidden")
	return func() {
		_, err := proto.TargetCloseTarget{TargetID: front.TargetID}.Call(t.browser.rod)
		check(test, err)
		t.await("!document.hidden")
	}
}

var namedKeys = map[key]input.Key{
	enter: input.Enter, escape: input.Escape, showStats: input.F3, fire: input.Space,
	down: input.ArrowDown, left: input.ArrowLeft, right: input.ArrowRight,
}

func (t *tab) send(k key, kind proto.InputDispatchKeyEventType) {
	t.browser.t.Helper()
	code, named := namedKeys[k]
	if !named {
		code = input.Key(k[0])
	}
	check(t.browser.t, code.Encode(kind, 0).Call(t.timed()))
}

func (t *tab) keyDown(k key) { t.send(k, proto.InputDispatchKeyEventTypeKeyDown) }
func (t *tab) keyUp(k key)   { t.send(k, proto.InputDispatchKeyEventTypeKeyUp) }

func (t *tab) tap(k key) {
	t.keyDown(k)
	t.keyUp(k)
}

func (t *tab) png() ([]byte, error) {
	reply, err := proto.PageCaptureScreenshot{}.Call(t.page.Timeout(20 * time.Second))
	if err != nil {
		return nil, err
	}
	return reply.Data, nil
}
