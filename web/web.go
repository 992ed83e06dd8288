// Package web serves the page that loads a game's WebAssembly in a browser.
//
// The page uses relative URLs only, so it works below a path prefix. For a
// static host, `retick web` writes it next to the game's files.
package web

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

var (
	//go:embed static/index.html
	indexHTML []byte
	//go:embed static/loader.js
	loaderJS []byte
)

const (
	htmlType   = "text/html; charset=utf-8"
	scriptType = "text/javascript; charset=utf-8"
	wasmType   = "application/wasm"
)

// Page describes a game's page. Files is required.
type Page struct {
	// Title is shown on the browser's tab. By default the page keeps its own.
	Title string
	// Files holds game.wasm, and the wasm_exec.js of the Go release that built
	// it. A game.wasm.gz saves compressing at the first request, and may stand
	// in for game.wasm. A game.wasm.br goes to the browsers
	// that ask for Brotli. An index.html and a loader.js replace this package's.
	// The files may be rebuilt while they are served. A folder named assets is
	// served too, for what the game downloads later.
	Files fs.FS
	// BuildCommand is named by the page that is shown while Files lacks them.
	BuildCommand string
	// Words translates what the page says while it loads or fails, with the English as the key. The
	// Phrases of a words.Table will do. They fill the page's <script id="words">, if it has one.
	Words map[string]string
}

// Built reports whether Files holds a game.
func (p Page) Built() bool {
	_, wasmErr := stat(p.Files, "game.wasm")
	_, runtimeErr := stat(p.Files, "wasm_exec.js")
	return wasmErr == nil && runtimeErr == nil
}

// Static returns, by name, the files that a static host needs beside game.wasm
// and wasm_exec.js.
func Static(title string) map[string][]byte {
	return map[string][]byte{"index.html": retitle(indexHTML, title), "loader.js": bytes.Clone(loaderJS)}
}

var titleElement = regexp.MustCompile(`(?is)<title\b[^>]*>(.*?)</title>`)

// retitle returns a copy of a page. With no title it keeps its own.
func retitle(page []byte, title string) []byte {
	at := titleElement.FindSubmatchIndex(page)
	if at == nil || title == "" {
		return bytes.Clone(page)
	}
	return slices.Concat(page[:at[2]], []byte(html.EscapeString(title)), page[at[3]:])
}

var wordsElement = regexp.MustCompile(`(?is)<script id="words"[^>]*>(.*?)</script>`)

// reword puts into a page those of the words that the loader uses. With none it keeps its own.
func reword(page []byte, words map[string]string) []byte {
	used := maps.Clone(words)
	maps.DeleteFunc(used, func(phrase, _ string) bool { return !bytes.Contains(loaderJS, []byte(`"`+phrase+`"`)) })
	at := wordsElement.FindSubmatchIndex(page)
	if at == nil || len(used) == 0 {
		return page
	}
	text, _ := json.Marshal(used) // which cannot fail, and escapes the < of a </script>
	return slices.Concat(page[:at[2]], text, page[at[3]:])
}

type handler struct {
	page     Page
	files    map[string]*file // by path
	assets   *folder
	notBuilt string
}

// Handler serves a page at "/" and its files beside it. Each is compressed and
// has an ETag, so a browser downloads it once for each build.
func Handler(p Page) http.Handler {
	command := cmp.Or(p.BuildCommand, "retick web PACKAGE")
	edit := func(page []byte) []byte { return reword(retitle(page, p.Title), p.Words) }
	index := &file{
		fs: p.Files, name: "index.html", contentType: htmlType,
		standard: newAsset(htmlType, edit(indexHTML), nil), edit: edit,
	}
	return &handler{
		page: p,
		files: map[string]*file{
			"/":             index,
			"/index.html":   index,
			"/loader.js":    {fs: p.Files, name: "loader.js", contentType: scriptType, standard: newAsset(scriptType, loaderJS, nil)},
			"/game.wasm":    {fs: p.Files, name: "game.wasm", contentType: wasmType},
			"/wasm_exec.js": {fs: p.Files, name: "wasm_exec.js", contentType: scriptType},
		},
		assets:   &folder{fs: p.Files, name: "assets", files: map[string]*file{}},
		notBuilt: fmt.Sprintf(notBuiltHTML, html.EscapeString(cmp.Or(p.Title, "Retick")), html.EscapeString(command)),
	}
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "only GET and HEAD are served", http.StatusMethodNotAllowed)
		return
	}
	f, ok := h.files[r.URL.Path]
	if !ok {
		f, ok = h.assets.file(strings.TrimPrefix(r.URL.Path, "/"))
	}
	switch {
	case !ok:
		http.NotFound(w, r)
	case f.name == "index.html" && !h.page.Built():
		w.Header().Set("Content-Type", htmlType)
		w.Header().Set("Cache-Control", "no-store")
		w.WriteHeader(http.StatusServiceUnavailable)
		fmt.Fprint(w, h.notBuilt)
	default:
		serveFile(w, r, f)
	}
}

func serveFile(w http.ResponseWriter, r *http.Request, f *file) {
	switch a, err := f.load(); {
	case errors.Is(err, fs.ErrNotExist):
		http.NotFound(w, r)
	case err != nil:
		http.Error(w, f.name+" cannot be read", http.StatusInternalServerError)
	default:
		a.serve(w, r)
	}
}

const notBuiltHTML = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<body style="margin: 30vh 1.5rem 0; background: #10131c; color: #e8eaf2; font: 1rem/1.5 system-ui, sans-serif; text-align: center">
<h1 style="font-size: 1.5rem">The browser version is not built</h1>
<p>The server is running, and desktop players can use it.</p>
<p>To play here, run <code style="color: #ffb347; overflow-wrap: anywhere; user-select: all">%s</code> and reload this page.</p>
`
