//go:build !js

package settings

import (
	"errors"
	"os"
	"path/filepath"
)

func path() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "retick", "arena", "settings.json"), err
}

func read() ([]byte, error) {
	name, err := path()
	if err != nil {
		return nil, err
	}
	return os.ReadFile(name)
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
	if err := errors.Join(err, f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), name)
}

func setAside() (string, error) {
	name, err := path()
	if err != nil {
		return "", err
	}
	return filepath.Base(name) + ".damaged", os.Rename(name, name+".damaged")
}
