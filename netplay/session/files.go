package session

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retick/retick/netplay/session/internal/storage"
	"github.com/retick/retick/rollback/replay"
)

// File is a replay, a desync report or a saved match. Its methods wait for storage, so call them
// from a goroutine of their own. They see all that sessions have recorded so far.
type File struct {
	// Name has no folder in it.
	Name string

	open   func() (io.ReadCloser, error)
	remove func() error // nil unless it is one of the saved files
}

// SavedFiles lists a game's replays and desync reports, newest first. It waits
// for storage.
//
// On the desktop they are in [SavedFolder], where nothing is deleted unasked. A
// browser keeps the newest 100, within 64 MiB and 16 MiB each; if it blocks
// storage, they last as long as the page.
func SavedFiles(game string) ([]File, error) { return listSaved(game, replay.Extension) }

func listSaved(game, extension string) (files []File, err error) {
	storage.Flush()
	names, err := storage.List(game)
	for _, name := range slices.Backward(names) {
		if strings.EqualFold(filepath.Ext(name), extension) {
			files = append(files, savedFile(game, name))
		}
	}
	return files, err
}

func savedFile(game, name string) File {
	file := NamedFile(game, name)
	file.remove = func() error { return storage.Remove(game, name) }
	return file
}

// SavedFolder returns the folder of a game's saved files, or "" in a browser.
func SavedFolder(game string) string { return storage.Folder(game) }

// NamedFile returns the file that a [Replay] entry, [View.Replay] or [View.Desync]
// names: a saved one, or else a path or, in a browser, an address on the page's
// own site.
func NamedFile(game, name string) File {
	return File{Name: filepath.Base(name), open: func() (io.ReadCloser, error) { return storage.Open(game, name) }}
}

// PickFile asks a browser's user for a file, and waits for the answer. Call it
// just after a click, a tap or a key. The error is [context.Canceled] if they
// choose none, and [errors.ErrUnsupported] on the desktop.
func PickFile() (File, error) {
	name, open, err := storage.Pick(replay.Extension + "," + replay.SaveExtension)
	return File{Name: name, open: open}, err
}

// FileIn returns a file of a file system, such as one that was dropped on the window.
func FileIn(fsys fs.FS, name string) File {
	return File{Name: path.Base(name), open: func() (io.ReadCloser, error) { return fsys.Open(name) }}
}

func (f File) bytes() ([]byte, error) {
	if f.open == nil {
		return nil, errors.New("no file was given")
	}
	storage.Flush()
	file, err := f.open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if stated, ok := file.(fs.File); ok {
		if info, err := stated.Stat(); err == nil && info.Size() > replay.MaxSize {
			return nil, fmt.Errorf("the file is over the %d MiB that a replay may be", replay.MaxSize>>20)
		}
	}
	return io.ReadAll(io.LimitReader(file, replay.MaxSize))
}

// Read reads the file up to any damage. See [replay.Read].
func (f File) Read() (*replay.Replay, error) {
	data, err := f.bytes()
	if err != nil {
		return nil, err
	}
	return replay.Read(bytes.NewReader(data))
}

// Download hands the file to the browser's downloads. On the desktop the error is
// [errors.ErrUnsupported].
func (f File) Download() error {
	data, err := f.bytes()
	if err != nil {
		return err
	}
	return storage.Download(f.Name, data)
}

// Delete removes a file that [SavedFiles] or [SavedMatches] returned.
func (f File) Delete() error {
	if f.remove == nil {
		return errors.New("only a saved file can be deleted")
	}
	storage.Flush()
	return f.remove()
}
