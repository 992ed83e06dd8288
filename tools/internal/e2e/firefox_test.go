//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var firefoxPrefs = map[string]any{
	"devtools.console.stdout.content": true, "webgl.force-enabled": true,
	"media.peerconnection.ice.loopback": true, "media.peerconnection.ice.obfuscate_host_addresses": false,
	"media.peerconnection.ice.force_interface": "lo", "permissions.default.microphone": 1, // without which no interface is listed

	// Nothing leaves loopback: there is no DNS, and the proxy for all other hosts cannot be reached.
	"network.dns.disabled": true, "network.trr.mode": 5, "network.proxy.type": 1, "network.proxy.failover_direct": false,
	"network.proxy.socks": "file:///nonexistent", "network.proxy.socks_port": 1, "network.proxy.socks_remote_dns": true,
	"network.captive-portal-service.enabled": false, "network.connectivity-service.enabled": false,

	"browser.aboutwelcome.enabled": false, "browser.preonboarding.enabled": false, "termsofuse.bypassNotification": true,
	"datareporting.policy.dataSubmissionEnabled": false, "browser.shell.checkDefaultBrowser": false, "dom.ipc.processPrelaunch.enabled": false,
}

// firefox opens the server's page on a desktop of its own, as a player who is always ready.
func (s *server) firefox(name, query string) *player {
	s.t.Helper()
	d := newDesktop(s.t)
	var prefs []byte
	for pref, value := range firefoxPrefs {
		prefs = fmt.Appendf(prefs, "user_pref(%q, %#v);\n", pref, value)
	}
	check(s.t, os.WriteFile(filepath.Join(d.home, "user.js"), prefs, 0o644))
	process := start(s.t, name, d.env(), "firefox-esr", "--no-remote", "--profile", d.home, "--width", fmt.Sprint(screenWidth), "--height", fmt.Sprint(screenHeight*5/4),
		s.url+"/?status&ready&name="+name+"&"+query)
	p := newPlayer(s.t, name, xDevice{d, process}, &process.stdout)
	p.unwrap = func(line string) (status string) {
		if quoted, logged := strings.CutPrefix(line, `console.log: "{`); logged {
			check(s.t, json.Unmarshal([]byte(`"{`+quoted), &status))
		}
		return status
	}
	p.until("the first frames", func(status) bool { return true })
	d.xdotool("search", "--onlyvisible", "--name", "Arena", "windowfocus")
	return p
}

func TestFirefoxAgainstAWindow(t *testing.T) {
	s := serve(t)
	bo := s.window("Bo", "--create", plainDuel)
	ann := s.firefox("Ann", "room="+bo.onScreen("room").Room)
	ann.moves(bo.player)
	bo.moves(ann)
	agree(t, bo.player, ann)
	ann.screenshot("fight")
}
