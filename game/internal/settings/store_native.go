//go:build !js

package settings

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

func path() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "retick", "arena", "settings.json"), err
}

// read stops one byte past the limit, which is enough to refuse the file.
func read() ([]byte, error) {
	name, err := path()
	if err != nil {
		return nil, err
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, maxSize+1))
}

// write replaces the file in one step, since another window may be reading it.
func write(data []byte) error {
	name, err := path()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(name), "settings-*")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = f.Write(data)
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), name)
}

func setAside() (string, error) {
	name, err := path()
	if err != nil {
		return "", err
	}
	for n := 1; ; n++ {
		aside := name + asideSuffix(n)
		if _, err := os.Lstat(aside); err != nil {
			return filepath.Base(aside), os.Rename(name, aside)
		}
	}
}
