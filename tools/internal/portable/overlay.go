package portable

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// overlayFile is what go's -overlay reads.
type overlayFile struct{ Replace map[string]string }

// Edit replaces text in a file of the standard library, for one build. It is left out
// if the toolchain lacks that text, or the user's overlay has the file.
type Edit struct{ File, Old, New string }

func (o overlayFile) add(goroot string, edit Edit) (err error) {
	path := filepath.Join(goroot, "src", filepath.FromSlash(edit.File))
	source, _ := os.ReadFile(path) // a missing file lacks the text
	if _, taken := o.Replace[path]; !taken && bytes.Count(source, []byte(edit.Old)) == 1 {
		o.Replace[path], err = store(filepath.Base(path), bytes.Replace(source, []byte(edit.Old), []byte(edit.New), 1))
	}
	return err
}

// Package math has a constant for each function that may be in assembly.
var archSwitch = regexp.MustCompile(`\bhaveArch\w+\s*=\s*true\b`)

// exact are the functions with only one right answer, which keep their quicker assembly.
var exact = regexp.MustCompile(`^haveArch(Floor|Ceil|Trunc)\b`)

func withoutAssembly(source []byte) []byte {
	return archSwitch.ReplaceAllFunc(source, func(setting []byte) []byte {
		if exact.Match(setting) {
			return setting
		}
		return bytes.Replace(setting, []byte("true"), []byte("false"), 1)
	})
}

// writeOverlay returns the path of an overlay under which package math runs its Go
// code on every processor. It includes own, the user's overlay, if there is one, and the edits.
func writeOverlay(goroot, dir, own string, edits []Edit) (string, error) {
	overlay, err := readOverlay(dir, own)
	if err != nil {
		return "", fmt.Errorf("cannot read -overlay: %w", err)
	}
	math := filepath.Join(goroot, "src", "math")
	entries, err := os.ReadDir(math)
	if err != nil {
		return "", fmt.Errorf("%w: use a whole Go toolchain", err)
	}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".go") {
			continue
		}
		path := filepath.Join(math, entry.Name())
		source, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		changed := withoutAssembly(source)
		if bytes.Equal(changed, source) {
			continue
		}
		ours, err := store(entry.Name(), changed)
		if err != nil {
			return "", err
		}
		if theirs, taken := overlay.Replace[path]; taken && theirs != ours {
			return "", fmt.Errorf("-overlay replaces %s, which portable floats must replace: leave it out", path)
		}
		overlay.Replace[path] = ours
	}
	for _, edit := range edits {
		if err := overlay.add(goroot, edit); err != nil {
			return "", err
		}
	}
	text, err := json.MarshalIndent(overlay, "", "\t")
	if err != nil {
		return "", err
	}
	return store("overlay.json", text)
}

func readOverlay(dir, path string) (overlay overlayFile, err error) {
	if path != "" {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return overlay, err
		}
		if err := json.Unmarshal(text, &overlay); err != nil {
			return overlay, fmt.Errorf("%s: %w", path, err)
		}
	}
	if overlay.Replace == nil {
		overlay.Replace = map[string]string{}
	}
	return overlay, nil
}
