//go:build !js

package storage

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
)

func folder(game string) (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, "retick", url.QueryEscape(game), "replays"), nil
}

// Folder returns where the files are, or "" if the user has no such place.
func Folder(game string) string {
	dir, _ := folder(game)
	return dir
}

// locate returns what a person finds a file by. Open takes it too.
func locate(game, name string) string { return filepath.Join(Folder(game), name) }

// appendTo adds to a file of so many bytes. At 0 it makes the file, and replaces none.
func appendTo(game, name string, size int, data []byte) error {
	dir, err := folder(game)
	flags := os.O_WRONLY | os.O_APPEND
	if err == nil && size == 0 {
		flags, err = flags|os.O_CREATE|os.O_EXCL, os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(dir, name), flags, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// Put stores a whole file. A crash leaves all of it or none under that name.
func Put(game, name string, data []byte) error {
	dir, err := folder(game)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, "*.part")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name()) // which is gone if all went well
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), filepath.Join(dir, name))
}

// List returns the files' names in order.
func List(game string) (names []string, err error) {
	dir, err := folder(game)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// Open opens one of the game's files or, if none has that name, a path.
func Open(game, name string) (io.ReadCloser, error) {
	path := name
	if _, err := os.Stat(locate(game, name)); err == nil && filepath.Base(name) == name {
		path = locate(game, name)
	}
	// Opening a pipe could wait for ever.
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no file %q", name)
	} else if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%q is not a plain file", name)
	}
	return os.Open(path)
}

// Remove deletes one of the game's files.
func Remove(game, name string) error {
	dir, err := folder(game)
	if err != nil {
		return err
	}
	return os.Remove(filepath.Join(dir, name))
}

var errNoPage = fmt.Errorf("%w outside a browser", errors.ErrUnsupported)

// Download needs a browser.
func Download(name string, data []byte) error { return errNoPage }

// Pick needs a browser.
func Pick(extension string) (name string, open func() (io.ReadCloser, error), err error) {
	return "", nil, errNoPage
}
