package site

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func put(t *testing.T, dir string, contents map[string]string) {
	t.Helper()
	for name, text := range contents {
		name = filepath.Join(dir, name)
		os.MkdirAll(filepath.Dir(name), 0o755) // the write reports a failure
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// holds checks all of a folder but its manifest.
func holds(t *testing.T, dir string, want files) {
	t.Helper()
	got := files{}
	if err := got.addFolder("", dir); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the folder holds %q, want %q (%v)", got, want, err)
	}
	if staged, _ := filepath.Glob(filepath.Join(dir, ".retick-web-*")); staged != nil {
		t.Errorf("%v was left behind", staged)
	}
}

func update(dir string, site files) (notes string, err error) {
	owned, err := readManifest(dir)
	if err == nil {
		err = write(dir, site, owned, func(line string) { notes += line })
	}
	return notes, err
}

func mustUpdate(t *testing.T, dir string, site files) string {
	t.Helper()
	notes, err := update(dir, site)
	if err != nil {
		t.Fatal(err)
	}
	return notes
}

var one, two, mine = []byte("1"), []byte("2"), []byte("mine")

func TestARebuildTouchesOnlyItsOwnFiles(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, map[string]string{"CNAME": "mine", "assets/same": "1"})
	mustUpdate(t, dir, files{wasmName: one, pageName: one, "assets/same": one, "assets/old/a": one, "assets/edited": one})
	put(t, dir, map[string]string{pageName: "mine", "assets/edited": "mine"})
	for range 2 {
		if notes := mustUpdate(t, dir, files{wasmName: two, pageName: two}); !strings.Contains(notes, "was edited") {
			t.Errorf("the notes are %q", notes)
		}
	}
	holds(t, dir, files{wasmName: two, pageName: mine, "CNAME": mine, "assets/same": one, "assets/edited": mine})
	if exists(dir, "assets/old") {
		t.Error("an emptied folder is left")
	}
}

func TestARefusalChangesNothing(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{pageName, "mine", "is not as retick web wrote it"},
		{pageName + "/a", "mine", "cannot write"},
		{"zoo", "mine", "cannot write"},
		{manifestName, `{"version":2,"files":0}`, "a newer retick"},
		{manifestName, `{"vers`, "damaged"},
	} {
		dir, before := t.TempDir(), files{}
		mustUpdate(t, dir, files{wasmName: one})
		put(t, dir, map[string]string{test.name: test.text})
		before.addFolder("", dir) // holds reports a failure
		if _, err := update(dir, files{wasmName: two, pageName: two, "zoo/a": two}); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("with %s: %v", test.name, err)
		}
		holds(t, dir, before)
	}
}

func TestAManifestReachesNothingOutside(t *testing.T) {
	parent := t.TempDir()
	lie := manifest{manifestVersion, map[string][]string{"../outside": {checksum(one)}}}
	put(t, parent, map[string]string{"outside": "1", "web/" + manifestName: string(lie.encode())})
	mustUpdate(t, filepath.Join(parent, "web"), files{wasmName: two})
	holds(t, parent, files{"outside": one, "web/" + wasmName: two})
}

func gzipOf(wasm []byte, dir string, owned manifest) []byte {
	site := files{wasmName: wasm}
	site.addArchives(dir, owned)
	return site[gzipName]
}

func TestTheRunAfterACrashFinishesTheSite(t *testing.T) {
	dir := t.TempDir()
	both := manifest{manifestVersion, map[string][]string{
		wasmName: {checksum(one), checksum(two)}, gzipName: {checksum(one), checksum(two)},
	}}
	put(t, dir, map[string]string{manifestName: string(both.encode()), wasmName: "2", gzipName: "1"})
	archive := gzipOf(two, dir, both)
	if len(archive) < 10 {
		t.Errorf("the earlier build's archive, %q, was used again", archive)
	}
	mustUpdate(t, dir, files{wasmName: two, gzipName: archive})
	holds(t, dir, files{wasmName: two, gzipName: archive})
}

func TestOnlyAChangedBuildIsCompressed(t *testing.T) {
	dir := t.TempDir()
	mustUpdate(t, dir, files{wasmName: one, gzipName: mine})
	owned, _ := readManifest(dir)
	if same, changed := gzipOf(one, dir, owned), gzipOf(two, dir, owned); string(same) != "mine" || string(changed) == "mine" {
		t.Errorf("the same build got %q, and a changed one %q", same, changed)
	}
}
