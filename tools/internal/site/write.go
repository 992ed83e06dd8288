package site

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
)

// write brings dir up to date with a site. Everything that can be refused or can
// run out of space comes before the first rename.
func write(dir string, site files, owned manifest, note func(string)) error {
	if !exists(dir) {
		defer os.Remove(dir) // only an empty one goes
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir) // no name or link leads out of it
	if err != nil {
		return err
	}
	defer root.Close()

	next := manifest{manifestVersion, map[string][]string{}}
	var changed []entry
	for _, name := range slices.Sorted(maps.Keys(site)) {
		old, err := root.ReadFile(name)
		ours, shown := err == nil && owned.lists(name, old), filepath.Join(dir, name)
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return fmt.Errorf("cannot write %s, so nothing was changed: %w", shown, err)
		case err != nil || ours:
			next.Files[name] = []string{checksum(site[name])}
			if err != nil || !bytes.Equal(old, site[name]) {
				changed = append(changed, entry{name, site[name]})
			}
		case bytes.Equal(old, site[name]): // it serves, and stays its owner's
		case name == pageName && owned.Files[name] != nil:
			next.Files[name] = owned.Files[name]
			note(shown + " was edited, so it is kept. Remove it to get a new one.")
		default:
			return fmt.Errorf("%s is not as retick web wrote it, so nothing was changed: move it away, or give --out another folder", shown)
		}
	}
	if err := replace(root, slices.Insert(changed, 0, entry{manifestName, owned.with(next).encode()})); err != nil {
		return err
	}
	for name := range owned.Files {
		if _, wanted := site[name]; !wanted {
			if err := removeOwned(root, name, owned); err != nil {
				return err
			}
		}
	}
	return replace(root, []entry{{manifestName, next.encode()}})
}

type entry struct {
	name string
	data []byte
}

// replace writes all the files aside, and then renames them in order.
func replace(root *os.Root, entries []entry) error {
	stage := ".retick-web-" + rand.Text()
	if err := root.Mkdir(stage, 0o755); err != nil {
		return err
	}
	defer root.RemoveAll(stage)
	staged := func(i int) string { return path.Join(stage, strconv.Itoa(i)) }
	for i, e := range entries {
		if err := errors.Join(root.WriteFile(staged(i), e.data, 0o644), root.MkdirAll(path.Dir(e.name), 0o755)); err != nil {
			return err
		}
	}
	for i, e := range entries {
		if err := root.Rename(staged(i), e.name); err != nil {
			return err
		}
	}
	return nil
}

// removeOwned removes a file if it is still ours, and the folders that this empties.
func removeOwned(root *os.Root, name string, owned manifest) error {
	if old, err := root.ReadFile(name); err != nil || !owned.lists(name, old) {
		return nil
	}
	err := root.Remove(name)
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, statErr := root.Lstat(dir); statErr != nil || !info.IsDir() || root.Remove(dir) != nil {
			break
		}
	}
	return err
}
