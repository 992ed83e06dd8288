package storage

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/retick/retick/netplay/internal/browser"
)

// A new file pushes the oldest of its extension out until the others are within these bounds.
const (
	maxFiles    = 100
	maxBytes    = 64 << 20
	maxFileSize = 16 << 20
)

// store is IndexedDB or, where that is blocked, memory.
type store interface {
	sizes() (map[string]int, error)
	append(name string, size int, data []byte) error
	read(name string) ([]byte, error)
	remove(name string) error
}

var (
	mu     sync.Mutex // held through each use of a store
	stores = map[string]store{}
)

func use(game string, do func(store) error) (err error) {
	mu.Lock()
	defer mu.Unlock()
	if stores[game] == nil {
		if stores[game], err = openDatabase("retick/" + game + "/replays"); err != nil {
			slog.Warn("replays last only as long as this page", "reason", err)
			stores[game] = memory{}
		}
	}
	defer browser.Catch(&err)
	return do(stores[game])
}

// Folder returns "": a page has none.
func Folder(game string) string { return "" }

// locate returns what a person finds a file by. Open takes it too.
func locate(game, name string) string { return name }

// appendTo adds to a file of so many bytes. At 0 it makes the file.
func appendTo(game, name string, size int, data []byte) error {
	if size+len(data) > maxFileSize {
		return fmt.Errorf("a browser keeps at most %d MiB of one file", maxFileSize>>20)
	}
	return use(game, func(s store) error {
		if size == 0 {
			if err := makeRoom(s, path.Ext(name)); err != nil {
				return err
			}
		}
		return s.append(name, size, data)
	})
}

// Put stores a whole file, in one transaction. It fails where that would not outlast the page.
func Put(game, name string, data []byte) error {
	err := use(game, func(s store) error {
		if _, blocked := s.(memory); blocked {
			return errors.New("this browser blocks the page's storage")
		}
		return nil
	})
	if err != nil {
		return err
	}
	return appendTo(game, name, 0, data)
}

func makeRoom(s store, extension string) error {
	sizes, err := s.sizes()
	maps.DeleteFunc(sizes, func(name string, _ int) bool { return path.Ext(name) != extension })
	names, total := slices.Sorted(maps.Keys(sizes)), 0
	for i, name := range slices.Backward(names) {
		total += sizes[name]
		if len(names)-i >= maxFiles || total > maxBytes-maxFileSize {
			err = errors.Join(err, s.remove(name))
		}
	}
	return err
}

// List returns the files' names in order.
func List(game string) (names []string, err error) {
	err = use(game, func(s store) error {
		sizes, err := s.sizes()
		names = slices.Sorted(maps.Keys(sizes))
		return err
	})
	return names, err
}

// Open opens one of the game's files or, if none has that name, an address on the
// page's own site.
func Open(game, name string) (io.ReadCloser, error) {
	var data []byte
	err := use(game, func(s store) (err error) {
		data, err = s.read(name)
		return err
	})
	if err == nil && len(data) == 0 {
		return fetch(name)
	}
	return io.NopCloser(bytes.NewReader(data)), err
}

// Remove deletes one of the game's files.
func Remove(game, name string) error {
	return use(game, func(s store) error { return s.remove(name) })
}

var errRemoved = errors.New("the file has been deleted")

type memory map[string][]byte

func (m memory) sizes() (map[string]int, error) {
	sizes := map[string]int{}
	for name, data := range m {
		sizes[name] = len(data)
	}
	return sizes, nil
}

func (m memory) append(name string, size int, data []byte) error {
	if len(m[name]) != size {
		return errRemoved
	}
	m[name] = append(m[name], data...)
	return nil
}

func (m memory) read(name string) ([]byte, error) { return m[name], nil }

func (m memory) remove(name string) error {
	delete(m, name)
	return nil
}
