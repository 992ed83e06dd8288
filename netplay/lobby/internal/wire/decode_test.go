package wire

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"
)

const (
	room  = `"room":{"spec":{"seats":2,"players":2},"members":[{"id":0,"seats":1},{"id":8,"source":0}],"self":1,"match":{"seed":"18446744073709551615","machines":[{"seats":1}]}}`
	hello = `{"type":"hello","hello":{"version":1,"game":"g","process":"p",`
)

var messages = map[string]bool{
	hello + `"action":"create","seats":1,"spec":{"seats":4,"players":2}}}`: true,
	hello + `"action":"join","seats":2,"code":"K7PM","unknown":1}}`:        true,
	`{"type":"welcome","welcome":{"code":"K7PM"},` + room + `}`:            true,
	`{"type":"room",` + room + `}`:                                         true,
	`{"type":"signal","signal":{"to":{"id":39},"kind":"offer"}}`:           true,
	`{"type":"unknown"}`: true,

	hello + `"action":"create","seats":3,"spec":{"seats":4,"players":2}}}`:     false,
	hello + `"action":"create","seats":1,"spec":{"seats":9,"players":9}}}`:     false,
	hello + `"action":"create","seats":1}}`:                                    false,
	hello + `"action":"join","seats":-1}}`:                                     false,
	hello + `"action":"dance"}}`:                                               false,
	`{"type":"room",` + strings.Replace(room, `"self":1`, `"self":2`, 1) + `}`: false,
	`{"type":"welcome","welcome":{"code":"K7PM"}}`:                             false,
	`{"type":"signal","signal":{"to":{"id":41}}}`:                              false,
	`{"type":"signal","signal":{"text":"` + strings.Repeat("x", 4097) + `"}}`:  false,
	`{"type":"signal"}`: false,
	`null`:              false,
	`[`:                 false,
}

func TestDecode(t *testing.T) {
	for text, valid := range messages {
		if _, err := Decode([]byte(text)); (err == nil) != valid {
			t.Errorf("%.150s: %v", text, err)
		}
	}
	if _, err := Decode([]byte(`{"type":"hello","hello":{"game":{"id":7},"version":2}}`)); err != BadVersion {
		t.Errorf("another version's hello gave %v", err)
	}
}

func TestCleanName(t *testing.T) {
	for name, want := range map[string]string{
		"  Zoë \n 李  ":           "Zoë 李",
		"<b>&amp;</b>":           "<b>&amp;</b>",
		"a\x1b[2J\u202eb\xff":    "a[2Jb",
		"👩\u200d🚀":               "👩\u200d🚀",
		strings.Repeat("é", 100): strings.Repeat("é", 24),
	} {
		if got := CleanName(name); got != want {
			t.Errorf("%q became %q, want %q", name, got, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for text := range messages {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		// A client refuses a roster whose names would change if cleaned again.
		if name := CleanName(string(data)); name != CleanName(name) || utf8.RuneCountInString(name) > 24 {
			t.Fatalf("the name %q is not clean", name)
		}
		m, err := Decode(data)
		if err != nil {
			return
		}
		if m.Type == TypeRoom || m.Type == TypeWelcome {
			m.Room.Neighbours() // must not panic
		}
		encoded := Encode(m)
		if again, err := Decode(encoded); len(encoded) <= MaxServerMessage && !bytes.Equal(Encode(again), encoded) {
			t.Fatalf("%s does not read back: %v", encoded, err)
		}
	})
}
