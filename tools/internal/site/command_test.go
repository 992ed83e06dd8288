package site

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/retick/retick/tools/internal/report"
)

func run(t *testing.T, c Command) (said string) {
	var text bytes.Buffer
	c.Out = cmp.Or(c.Out, "web")
	err := c.Validate()
	if err == nil {
		err = c.Run(t.Context(), &report.Console{Out: &text, Err: &text})
	}
	if err != nil {
		text.WriteString(err.Error())
	}
	return text.String()
}

func TestBuildsAGameInAnotherModule(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("GOPROXY", "off")
	put(t, ".", map[string]string{
		"pong/go.mod":       "module example.com/pong/v2\n\ngo 1.24\n",
		"pong/main.go":      "package main\n\nfunc main() {}\n",
		"pong/rules/a.go":   "package rules\n",
		"pong/broken/a.go":  "package main\n\nfunc main() { missing() }\n",
		"pong/art/ball.png": "ball",
		"pong/art/.env":     "secret",
	})
	for want, c := range map[string]Command{
		"give either":                   {},
		"not a main package":            {Package: "pong/rules"},
		"a.go:3:15: undefined: missing": {Package: "pong/broken"},
		"cannot load ./nowhere":         {Package: "./nowhere"},
		"cannot download":               {Package: "example.com/pong@v1.0.0"},
		"there is no folder":            {Package: "pong", Assets: "art"},
		"keep the folders apart":        {Package: "pong", Assets: "."},
		"is a file":                     {Package: "pong", Out: "pong/go.mod"},
	} {
		if said := run(t, c); !strings.Contains(said, want) || exists("web") {
			t.Fatalf("%+v said %q, want %q and no site", c, said, want)
		}
	}

	said, site := run(t, Command{Package: "pong", Assets: "pong/art"}), files{}
	if err := site.addFolder("", "web"); err != nil {
		t.Fatal(err, said)
	}
	for name, want := range map[string]string{
		wasmName: "\x00asm", gzipName: "\x1f\x8b", brotliName: "", runtimeName: "globalThis.Go", pageName: "<title>pong<", "loader.js": wasmName, "assets/ball.png": "ball",
	} {
		if !bytes.Contains(site[name], []byte(want)) {
			t.Errorf("%s lacks %q", name, want)
		}
	}
	if exists("web/assets/.env") {
		t.Error("a hidden file was published")
	}

	t.Setenv("PATH", "")
	if said := run(t, Command{Package: "pong"}); !strings.Contains(said, "needs Go") {
		t.Errorf("with no go command: %s", said)
	}
}

func TestTheBuildCommandFitsHowTheProgramWasMade(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", home)
	cache, _ := os.UserCacheDir()
	put(t, home, map[string]string{"clone/Makefile": ""})
	clone, installed := filepath.Join(home, "clone"), filepath.Join(home, "my bin", "retick")
	for want, o := range map[string]origin{
		"make build":                  {program: filepath.Join(clone, "bin", "retick"), clone: clone},
		"make -C " + clone + " build": {program: installed, clone: clone},
		"'" + installed + "' web --arena -o " + cache + "/retick-web/v1.2.3": {program: installed, module: &debug.Module{Version: "v1.2.3"}},
	} {
		if page, err := o.find("", ""); err != nil || page.BuildCommand != want || page.Built() || page.Title != arenaTitle {
			t.Errorf("got %+v and %v, want the command %s", page, err, want)
		}
	}
	bundled := origin{program: installed, bundle: fstest.MapFS{gzipName: {}, runtimeName: {}}}
	if page, _ := bundled.find("", ""); !page.Built() {
		t.Error("the bundle is not served")
	}
	if page, _ := bundled.find(home, ""); page.Built() || page.Title != "" {
		t.Errorf("a given folder got %+v", page)
	}
}
