//go:build !js

package settings

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/retick/retick/netplay"
)

const sample = "{\n\t\"version\": 1,\n\t\"name\": \"Zoë\",\n\t\"server\": \"example.com\",\n\t\"delay\": \"2\",\n\t\"volume\": 30,\n\t\"shake\": 0,\n" +
	"\t\"keys\": {\n\t\t\"solo jump\": \"Z Space\"\n\t}\n}\n"

var zoe = Settings{Name: "Zoë", Server: "example.com", Delay: netplay.FixedDelay(2), Volume: 30, Keys: Keys{"solo jump": "Z Space"}}

func same(a, b Settings) bool { return reflect.DeepEqual(a, b) }

// emptyHome gives the test a home of its own, and returns the settings' path.
func emptyHome(t *testing.T) string {
	dir := t.TempDir()
	for _, key := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(key, dir)
	}
	name, err := path()
	if err != nil {
		t.Fatal(err)
	}
	return name
}

func store(t *testing.T, text string) {
	t.Helper()
	if err := write([]byte(text)); err != nil {
		t.Fatal(err)
	}
}

func expectFile(t *testing.T, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(name); err != nil || string(got) != want {
		t.Errorf("%s holds %.200q (%v), want %.200q", filepath.Base(name), got, err, want)
	}
}

func TestFirstRunHasDefaultsAndSavesAVersion(t *testing.T) {
	name := emptyHome(t)
	if s, err := Load(); !same(s, Defaults()) || err != nil {
		t.Fatalf("Load() = %v, %v", s, err)
	}
	if err := Update(func(s *Settings) { *s = zoe }); err != nil {
		t.Fatal(err)
	}
	expectFile(t, name, sample)
}

func TestEditedFilesAreRead(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		text string
		want Settings
	}{
		"as written":     {sample, zoe},
		"CRLF":           {strings.ReplaceAll(sample, "\n", "\r\n"), zoe},
		"BOM":            {"\ufeff" + sample, zoe},
		"UTF-16":         {utf16, zoe},
		"letter case":    {`{"VERSION": 1, "Name": "Zoë", "DELAY": "Auto"}`, Settings{Name: "Zoë", Volume: 80, Shake: 100}},
		"spaces":         {` { "name" : " Zoë ", "server": " example.com ", "delay": " 2 ", "volume": " 30 % ", "shake": "0", "keys": {"solo jump": "Z Space"} } `, zoe},
		"bare number":    {strings.Replace(sample, `"2"`, "2", 1), zoe},
		"quoted version": {strings.Replace(sample, "1", `"1"`, 1), zoe},
		"a later field":  {strings.Replace(sample, "{", `{"music": 3,`, 1), zoe},
		"blank values":   {`{"name": "", "server": null, "delay": "", "volume": "", "shake": null}`, Defaults()},
		"emptied":        {"\r\n", Defaults()},
		"at the maximum": {sample + strings.Repeat(" ", maxSize-len(sample)), zoe},
	} {
		t.Run(name, func(t *testing.T) {
			emptyHome(t)
			store(t, c.text)
			if got, err := Load(); !same(got, c.want) || err != nil {
				t.Errorf("Load() = %v, %v; want %v", got, err, c.want)
			}
		})
	}
}

func TestDamagedFilesAreSetAsideWithTheReason(t *testing.T) {
	for reason, text := range map[string]string{
		"line 3 is not JSON":       strings.Replace(sample, `"Zoë"`, "Zoe", 1),
		"line 1 is not JSON":       "{",
		"line 3 has an unexpected": strings.Replace(sample, `"Zoë"`, "7", 1),
		"not UTF-8":                strings.Replace(sample, "ë", "\xeb", 1),
		`"version"`:                `{"version": 0}`,
		`"server"`:                 `{"server": "ftp://example.com"}`,
		`"delay"`:                  `{"delay": 31}`,
		`"volume"`:                 `{"volume": 0.8}`,
		`"shake"`:                  `{"shake": 101}`,
		"an unexpected array":      `{"keys": {"solo jump": ["W"]}}`,
		"over 64 KB":               sample + strings.Repeat(" ", maxSize),
	} {
		t.Run(reason, func(t *testing.T) {
			name := emptyHome(t)
			store(t, text)
			s, err := Load()
			if !same(s, Defaults()) || err == nil || !strings.Contains(err.Error(), reason) || !strings.Contains(err.Error(), "settings.json.damaged") {
				t.Errorf("Load() = %v, %v", s, err)
			}
			expectFile(t, name+".damaged", text)
			if _, err := Load(); err != nil {
				t.Errorf("the next run: %v", err)
			}
		})
	}
}

func TestNoDamagedFileIsOverwritten(t *testing.T) {
	name := emptyHome(t)
	for _, text := range []string{"first", "second"} {
		store(t, text)
		if err := Update(func(s *Settings) { *s = zoe }); err != nil {
			t.Fatal(err)
		}
	}
	expectFile(t, name+".damaged", "first")
	expectFile(t, name+".damaged-2", "second")
	expectFile(t, name, sample)
}

func TestNewerSettingsAreLeftAlone(t *testing.T) {
	const newer = "\ufeff" + `{"version": 2, "name": ["Zoë"]}`
	name := emptyHome(t)
	store(t, newer)
	if s, err := Load(); !same(s, Defaults()) || !errors.Is(err, ErrNewer) {
		t.Errorf("Load() = %v, %v", s, err)
	}
	if err := Update(func(s *Settings) { *s = zoe }); !errors.Is(err, ErrNewer) {
		t.Errorf("Update() = %v", err)
	}
	expectFile(t, name, newer)
}

func TestUpdateKeepsTheOtherFields(t *testing.T) {
	name := emptyHome(t)
	store(t, strings.Replace(sample, "Zoë", "Ada", 1))
	if err := Update(func(s *Settings) { s.Name = "Zoë" }); err != nil {
		t.Fatal(err)
	}
	expectFile(t, name, sample)
}
