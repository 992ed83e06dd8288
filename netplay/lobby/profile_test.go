//go:build !js

package lobby

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestProfilesAreKeptByName(t *testing.T) {
	home := t.TempDir()
	for _, variable := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(variable, home)
	}
	load := func(name string) Profile {
		t.Helper()
		p, err := LoadProfile("pong", name)
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	if load("") != load(" Default ") || load("Zoë  B") != load("zoë b") || load("") == load("zoë b") {
		t.Error("the names are mixed up")
	}
	if _, err := LoadProfile("pong", "../x"); err == nil {
		t.Error("a path names a profile")
	}

	dir, _ := os.UserConfigDir()
	path, secret := filepath.Join(dir, "retick", "pong", "profile-old.txt"), strings.Repeat("ab", 32)
	for text, want := range map[string]string{
		"retick-profile 1 " + secret + "\n": "", "\ufeffretick-profile 1 " + strings.ToUpper(secret) + " \r\n": "",
		"retick-profile 2 new": "newer version", "retick-profile 1 ab": "damaged", "": "damaged",
	} {
		os.WriteFile(path, []byte(text), 0o600)
		p, err := LoadProfile("pong", "old")
		switch after, _ := os.ReadFile(path); {
		case string(after) != text:
			t.Errorf("%q was overwritten", text)
		case want != "" && (err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path)):
			t.Errorf("%q gave %v", text, err)
		case want == "" && p.token("https://example.com") != "cdfca58034d4199559b23a8530566f2deecd01a64140766dfb99248afa7d9087":
			t.Errorf("%q has the token %s, which would lose its ratings", text, p.token("https://example.com"))
		}
	}
}

func TestEachServerSeesAnotherToken(t *testing.T) {
	p := NewProfile()
	if p.token("http://a.example") != p.token("https://A.example") || p.token("http://a.example") == p.token("http://a.example:81") {
		t.Error("a token must depend on the address, but not the scheme")
	}
}
