package site

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const (
	manifestName    = ".retick-web.json"
	manifestVersion = 1
)

// manifest says which files in a folder are ours to replace or remove.
type manifest struct {
	Version int `json:"version"`
	// Files has each file's SHA-256. While a file is being replaced it has the
	// old one too, so that the run after a crash knows either.
	Files map[string][]string `json:"files"`
}

func readManifest(dir string) (m manifest, err error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return m, fmt.Errorf("%s is a file: give --out a folder", dir)
	}
	name := filepath.Join(dir, manifestName)
	text, err := os.ReadFile(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return m, nil
	case err != nil:
		return m, err
	}
	if err = json.Unmarshal(text, &m); m.Version > manifestVersion {
		return m, fmt.Errorf("a newer retick wrote %s: update this one, or give --out another folder", dir)
	} else if err != nil || m.Version < 1 {
		return m, fmt.Errorf("%s is damaged: remove it and the site's files, or give --out another folder", name)
	}
	return m, nil
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func (m manifest) lists(name string, data []byte) bool {
	return slices.Contains(m.Files[name], checksum(data))
}

// with returns a manifest of the files of both.
func (m manifest) with(other manifest) manifest {
	both := manifest{manifestVersion, map[string][]string{}}
	for _, part := range [...]manifest{m, other} {
		for name, sums := range part.Files {
			both.Files[name] = append(both.Files[name], sums...)
		}
	}
	return both
}

func (m manifest) encode() []byte {
	text, _ := json.Marshal(m) // it holds only strings
	return append(text, '\n')
}
