package words_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/retick/retick/netplay/words"
)

var spanish = &words.Table{
	Phrases: map[string]string{
		"Paused":               "En pausa",
		"%s beats %s":          "{2} pierde contra {1}",
		"%d lives":             "una vida|{1} vidas",
		"%s: %+d, or %.1f%%":   "{3} % o {2}: {1}",
		"Either %s | the rest": "O {1} | el resto",
	},
	Errors: map[string]string{
		"that room is full":       "la sala está llena",
		"no room: check the code": "no hay sala: revisa el código",
		"cannot join %q: %w":      "no se puede entrar en {1}: {2}",
		"cannot join %q: %w, yet": "aún no se puede entrar en {1}: {2}",
		"wait %d minutes":         "espera un minuto|espera {1} minutos",
	},
}

func Example() {
	spanish := &words.Table{
		Phrases: map[string]string{"%s wins": "Gana {1}", "%d lives": "una vida|{1} vidas"},
		Errors:  map[string]string{"that room is full": "la sala está llena", "cannot join %s: %w": "no se puede entrar en {1}: {2}"},
	}
	fmt.Println(spanish.Sprintf("%s wins", "Ann"))
	fmt.Println(spanish.Plural("%d life", "%d lives", 3))
	err := fmt.Errorf("cannot join %s: %w", "K7PM", errors.New("that room is full"))
	fmt.Println(spanish.Translate(err.Error()))
	// Output:
	// Gana Ann
	// 3 vidas
	// no se puede entrar en K7PM: la sala está llena
}

func TestPhrases(t *testing.T) {
	english := words.English
	for _, c := range [][2]string{
		{spanish.Sprintf("%s beats %s", "Ann", "Bo"), "Bo pierde contra Ann"},
		{spanish.Sprintf("%s beats %s", "Paused", "{1} %d|"), "{1} %d| pierde contra Paused"},
		{spanish.Sprintf("%s: %+d, or %.1f%%", "Ann", 7, 2.25), "2.2 % o +7: Ann"},
		{spanish.Sprintf("Either %s | the rest", "Bo"), "O Bo | el resto"},
		{spanish.Sprintf("%s is missing", "This"), "This is missing"},
		{spanish.Plural("%d life", "%d lives", 1), "una vida"},
		{spanish.Plural("%d life", "%d lives", 0), "0 vidas"},
		{spanish.Plural("%d cat", "%d cats", 1), "1 cat"},
		{english.Plural("%d life", "%d lives", 1), "1 life"},
		{english.Plural("%d life", "%d lives", 2), "2 lives"},
		{english.Translate("100% full"), "100% full"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestFinishedText(t *testing.T) {
	long := "that room is full: " + strings.Repeat("x", 1000)
	for text, want := range map[string]string{
		"":                         "",
		"Paused":                   "En pausa",
		"Ann beats Bo":             "Ann beats Bo", // only errors are searched for
		"wait 1 minutes":           "espera un minuto",
		"wait some minutes":        "wait some minutes",
		"that room is full of ice": "that room is full of ice",
		"my game: no room: check the code; that room is full: why. ": "my game: no hay sala: revisa el código; la sala está llena: why. ",
		`cannot join "that room is full": wait 5 minutes`:            `no se puede entrar en "that room is full": espera 5 minutos`,
		`cannot join "A": Paused, yet`:                               `aún no se puede entrar en "A": Paused`,
		long:                                                         long,
	} {
		if got := spanish.Translate(text); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestCheckFindsWhatDoesNotFit(t *testing.T) {
	if err := spanish.Check(); err != nil {
		t.Error(err)
	}
	for _, c := range []struct{ key, translation, want string }{
		{"%s wins", "Gana", "leaves out {1}"},
		{"%s wins", "Gana %s", "has %s: write {1}"},
		{"%s wins", "Gana {1} a {2}", "has {2}"},
		{"Paused", "{1}", "has {1}"},
		{"%d lives", "vidas", "leaves out {1}"},
		{"%d lives of %s", "una vida|{1} vidas de {2}", "leaves out {2}"},
		{"%d lives", "{1} a|{1} b|{1} c", "3 plural forms"},
		{"%[1]s wins", "Gana {1}", "no [n]"},
	} {
		table := map[string]string{c.key: c.translation}
		for _, l := range []words.Table{{Phrases: table}, {Errors: table}} {
			if err := l.Check(); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), c.key) {
				t.Errorf("%q for %q gave %v", c.translation, c.key, err)
			}
		}
	}
}

// A translation may come from a file, and an error's text from a server.
func FuzzNoTextPanics(f *testing.F) {
	f.Add("%w: %s", "{2}{1}{9}{0}{", "a: b: c. ")
	f.Add("%d%", "|", "-%")
	f.Add("%s.%s", "{1}", ". . ;")
	f.Fuzz(func(_ *testing.T, key, translation, text string) {
		table := map[string]string{key: translation}
		l := words.Table{Phrases: table, Errors: table, Form: func(n int) int { return n - 3 }}
		_ = l.Check()
		l.Translate(text)
		l.Sprintf(key, text, 5)
	})
}
