package web

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/andybalholm/brotli"
)

var wasm = bytes.Repeat([]byte("\x00asm"), 1000)

func built() fstest.MapFS {
	return fstest.MapFS{"game.wasm": {Data: wasm}, "wasm_exec.js": {Data: []byte("class Go {}")}, "secret": {}}
}

func get(h http.Handler, path string, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest("GET", path, nil)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

func zip(data []byte) []byte {
	var buf bytes.Buffer
	w := gzip.NewWriter(&buf)
	w.Comment = "made by the build"
	w.Write(data)
	w.Close()
	return buf.Bytes()
}

func TestWasmIsCompressed(t *testing.T) {
	for name, test := range map[string]struct {
		archive []byte
		used    bool
	}{
		"no archive":    {},
		"fresh archive": {zip(wasm), true},
		"stale archive": {zip([]byte("an older build")), false},
	} {
		files := built()
		if test.archive != nil {
			files["game.wasm.gz"] = &fstest.MapFile{Data: test.archive}
		}
		w := get(Handler(Page{Files: files}), "/game.wasm", "Accept-Encoding", "br, gzip;q=0.5")
		if w.Header().Get("Content-Encoding") != "gzip" || w.Header().Get("X-Decoded-Length") != strconv.Itoa(len(wasm)) {
			t.Errorf("%s: headers are %v", name, w.Header())
		}
		if used := bytes.Equal(w.Body.Bytes(), test.archive); used != test.used {
			t.Errorf("%s: served the archive: %v", name, used)
		}
		r, err := gzip.NewReader(w.Body)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := io.ReadAll(r); !bytes.Equal(got, wasm) {
			t.Errorf("%s: the body is not the wasm", name)
		}
	}
	for _, accepted := range []string{"", "br", "gzip; q=0"} {
		if w := get(Handler(Page{Files: built()}), "/game.wasm", "Accept-Encoding", accepted); !bytes.Equal(w.Body.Bytes(), wasm) {
			t.Errorf("Accept-Encoding %q did not get the plain file", accepted)
		}
	}
}

func TestCachedUntilRebuilt(t *testing.T) {
	files := built()
	h := Handler(Page{Files: files})
	tag := get(h, "/game.wasm").Header().Get("ETag")
	if w := get(h, "/game.wasm", "If-None-Match", tag); w.Code != http.StatusNotModified {
		t.Errorf("an unchanged file got %d", w.Code)
	}
	rebuilt := bytes.ToUpper(wasm)
	files["game.wasm"] = &fstest.MapFile{Data: rebuilt, ModTime: time.Now()}
	if w := get(h, "/game.wasm", "If-None-Match", tag); !bytes.Equal(w.Body.Bytes(), rebuilt) {
		t.Errorf("a rebuilt file got %d, and not its new content", w.Code)
	}
}

func TestPageNamesTheBuildCommandUntilBuilt(t *testing.T) {
	files := fstest.MapFS{}
	h := Handler(Page{Title: "<Pong>", Files: files, BuildCommand: "make web"})
	if w := get(h, "/"); w.Code != http.StatusServiceUnavailable || !strings.Contains(w.Body.String(), "make web") {
		t.Errorf("with no build: %d %s", w.Code, w.Body)
	}
	files["game.wasm"], files["wasm_exec.js"] = &fstest.MapFile{}, &fstest.MapFile{}
	if w := get(h, "/?room=K7PM"); w.Code != http.StatusOK || !strings.Contains(w.Body.String(), "<title>&lt;Pong&gt;</title>") {
		t.Errorf("with a build: %d %s", w.Code, w.Body)
	}
}

func TestOnlyThePageIsServed(t *testing.T) {
	h := Handler(Page{Files: built()})
	for path, want := range map[string]int{"/loader.js": 200, "/wasm_exec.js": 200, "/secret": 404, "/../game.wasm": 404} {
		if got := get(h, path).Code; got != want {
			t.Errorf("%s got %d, want %d", path, got, want)
		}
	}
}

func TestURLsAreRelative(t *testing.T) {
	references := regexp.MustCompile(`(?:(?:src|href) ?= ?|fetch\()"([^"]*)"`).FindAllStringSubmatch(string(indexHTML)+string(loaderJS), -1)
	if len(references) < 3 {
		t.Fatalf("found only %q", references)
	}
	for _, reference := range references {
		if url := reference[1]; strings.Contains(url, "/") && !strings.HasPrefix(url, "data:") {
			t.Errorf("%s is not beside the page", url)
		}
	}
}

func TestAssetsAreCompressedAndCached(t *testing.T) {
	files := built()
	files["assets/font/a.bin"] = &fstest.MapFile{Data: wasm}
	h := Handler(Page{Files: files})
	if w := get(h, "/assets/font/a.bin"); !bytes.Equal(w.Body.Bytes(), wasm) {
		t.Errorf("got %d, and not the file", w.Code)
	}
	w := get(h, "/assets/font/a.bin", "Accept-Encoding", "gzip")
	if w.Header().Get("Content-Encoding") != "gzip" {
		t.Errorf("headers are %v", w.Header())
	}
	if w := get(h, "/assets/font/a.bin", "Accept-Encoding", "gzip", "If-None-Match", w.Header().Get("ETag")); w.Code != http.StatusNotModified {
		t.Errorf("an unchanged file got %d", w.Code)
	}
	for _, path := range []string{"/assets", "/assets/", "/assets/font", "/assets/font/b.bin", "/assets/../secret"} {
		if got := get(h, path).Code; got != http.StatusNotFound {
			t.Errorf("%s got %d", path, got)
		}
	}
}

func TestAnArchiveStandsInForTheWasm(t *testing.T) {
	files := fstest.MapFS{"game.wasm.gz": {Data: zip(wasm)}, "wasm_exec.js": {}}
	h := Handler(Page{Files: files})
	if page, w := get(h, "/"), get(h, "/game.wasm"); page.Code != http.StatusOK || !bytes.Equal(w.Body.Bytes(), wasm) {
		t.Errorf("the page got %d, and the wasm %d", page.Code, w.Code)
	}
	files["game.wasm.gz"] = &fstest.MapFile{Data: zip(wasm)[:30]}
	if w := get(h, "/game.wasm"); w.Code != http.StatusInternalServerError {
		t.Errorf("a cut archive got %d", w.Code)
	}
}

func TestASiteKeepsItsTitleUnlessOneIsGiven(t *testing.T) {
	files := built()
	for name, data := range Static("Tom & $1") {
		files[name] = &fstest.MapFile{Data: data}
	}
	for given, want := range map[string]string{"": "<title>Tom &amp; $1</title>", "Pong": "<title>Pong</title>"} {
		if w := get(Handler(Page{Title: given, Files: files}), "/"); !strings.Contains(w.Body.String(), want) {
			t.Errorf("given %q, the page lacks %s", given, want)
		}
	}
}

func TestBrotliGoesToThoseWhoAskIfItIsOfThisBuild(t *testing.T) {
	var archive bytes.Buffer
	w := brotli.NewWriter(&archive)
	w.Write(wasm)
	w.Close()
	frame := archive.Bytes()
	for name, test := range map[string]struct {
		wasm           []byte
		accepted, want string
	}{
		"over https":    {wasm, "gzip, deflate, br, zstd", "br"},
		"over http":     {wasm, "gzip, deflate", "gzip"},
		"refused":       {wasm, "gzip, br;q=0", "gzip"},
		"a newer build": {bytes.ToUpper(wasm), "gzip, br", "gzip"},
	} {
		files := fstest.MapFS{"game.wasm": {Data: test.wasm}, "game.wasm.br": {Data: frame}}
		w := get(Handler(Page{Files: files}), "/game.wasm", "Accept-Encoding", test.accepted)
		if h := w.Header(); h.Get("Content-Encoding") != test.want || !strings.Contains(h.Get("ETag"), test.want) || bytes.Equal(w.Body.Bytes(), frame) != (test.want == "br") {
			t.Errorf("%s: headers are %v", name, h)
		}
	}
}

func TestThePageGetsOnlyTheLoadersWords(t *testing.T) {
	words := map[string]string{"Loading": "</script>Cargando", "Play again": "Otra vez"}
	page := get(Handler(Page{Files: built(), Words: words}), "/").Body.String()
	if want := `<script id="words" type="application/json">{"Loading":"\u003c/script\u003eCargando"}</script>`; !strings.Contains(page, want) {
		t.Errorf("the page is:\n%s", page)
	}
}
