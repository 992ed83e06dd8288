package portable

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

// cachePath names a file in the user's cache after key. A path that stays the same
// lets Go's build cache work, and lets a printed command be used again.
func cachePath(key []byte, name string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil { // with no home, Go itself needs GOCACHE
		cache = os.Getenv("GOCACHE")
	}
	if !filepath.IsAbs(cache) {
		return "", fmt.Errorf("portable floats need a cache folder: %w", err)
	}
	sum := sha256.Sum256(key)
	dir := filepath.Join(cache, "retick", "floats")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", fmt.Errorf("portable floats need a cache folder: %w", err)
	}
	return filepath.Join(dir, fmt.Sprintf("%x-%s", sum[:6], name)), nil
}

// store puts a file in the cache. Other builds may be reading or writing it too,
// so it appears whole.
func store(name string, content []byte) (string, error) {
	path, err := cachePath(content, name)
	if err != nil {
		return "", err
	}
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
		return path, nil
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "draft")
	if err != nil {
		return "", err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := cmp.Or(err, draft.Close()); err != nil {
		return "", err
	}
	return path, os.Rename(draft.Name(), path)
}

// outsideModuleCache returns another path to a toolchain: a link, or a copy where
// links need a privilege, as on Windows. The module cache is only read.
func outsideModuleCache(goroot string) (string, error) {
	path, err := cachePath([]byte(goroot), "go")
	if err != nil {
		return "", err
	}
	ready := func() bool {
		_, err := os.Stat(path)
		return err == nil
	}
	if ready() || os.Symlink(goroot, path) == nil || ready() {
		return path, nil
	}
	draft, err := os.MkdirTemp(filepath.Dir(path), "draft")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	err = os.CopyFS(draft, os.DirFS(goroot))
	if err == nil {
		err = os.Rename(draft, path)
	}
	if !ready() {
		return "", fmt.Errorf("cannot copy the toolchain out of the module cache: %w", err)
	}
	return path, nil
}
