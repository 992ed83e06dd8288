package dev

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retick/retick/tools/internal/portable"
)

// source is the files that a build reads and that someone may edit: those of the game's
// module, its workspace, and modules that are replaced by folders. Polling them needs
// nothing of the system, and works in a container or on a network drive.
type source struct {
	folders []string // every Go file in them counts, new ones too
	files   []string
	seen    map[string]stamp
}

type stamp struct{ size, nanoseconds int64 }

// listed is what `go list` says of a package.
type listed struct {
	Name, ImportPath, Dir string
	Standard, DepOnly     bool
	EmbedFiles            []string
	Module                *module
	Error                 *struct{ Err string }
}

type module struct {
	Path, Version, Dir, GoMod string
	Replace                   *module
}

func (m *module) editable() bool {
	return m == nil || m.Version == "" || m.Replace != nil && m.Replace.Version == ""
}

// findSource returns something to watch even with an error, which says that pkg is not a
// game's main package, or that go.mod is broken.
func findSource(ctx context.Context, tool portable.Go, tags, pkg string) (*source, error) {
	s := &source{folders: []string{filepath.Join(tool.Dir, ".")}}
	defer s.changed()
	var stderr bytes.Buffer
	tool.Stderr = &stderr
	work, _ := tool.Command(ctx, "env", "GOMOD", "GOWORK").Output() // list fails too, and says why
	s.files = strings.FieldsFunc(string(work), func(r rune) bool { return r == '\n' || r == '\r' })
	const fields = "-json=Name,ImportPath,Dir,Standard,DepOnly,EmbedFiles,Module,Error"
	out, err := tool.Command(ctx, slices.Concat([]string{"list", "-e", "-deps", fields}, tagFlags(tags), []string{"--", pkg})...).Output()
	if err != nil {
		return s, fmt.Errorf("cannot load %s: %w", pkg, explain(&stderr, err))
	}
	var named, missing []listed
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			return s, err
		}
		if !p.DepOnly {
			named = append(named, p)
		}
		if p.Dir == "" {
			missing = append(missing, p)
		} else if !p.Standard && p.Module.editable() {
			s.add(p)
		}
	}
	const mend = "run retick dev in the folder with the game's func main, or name that folder"
	switch {
	case len(named) != 1:
		return s, fmt.Errorf("%s is not one package: %s", pkg, mend)
	case named[0].Name == "" && named[0].Error != nil && !hasGoFiles(named[0].Dir):
		return s, errors.New(named[0].Error.Err + ": " + mend)
	case named[0].Name != "main" && named[0].Name != "":
		return s, fmt.Errorf("%s is package %s: %s", named[0].ImportPath, named[0].Name, mend)
	}
	// A package may be imported before it is written.
	for _, p := range missing {
		if own := named[0].Module; own != nil && strings.HasPrefix(p.ImportPath, own.Path+"/") {
			s.folders = append(s.folders, filepath.Join(own.Dir, strings.TrimPrefix(p.ImportPath, own.Path)))
		}
	}
	return s, nil
}

func (s *source) add(p listed) {
	s.folders = append(s.folders, p.Dir)
	for _, name := range p.EmbedFiles {
		path := filepath.Join(p.Dir, name)
		s.files = append(s.files, path)
		if folder := filepath.Dir(path); folder != p.Dir && !slices.Contains(s.files, folder) {
			s.files = append(s.files, folder) // its time shows a new file
		}
	}
	if p.Module != nil && !slices.Contains(s.files, p.Module.GoMod) {
		s.files = append(s.files, p.Module.GoMod, strings.TrimSuffix(p.Module.GoMod, ".mod")+".sum")
	}
}

// goFiles leaves out tests, and the files that Go ignores, such as an editor's locks.
func goFiles(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder) // a folder that is gone has no files
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && name[0] != '.' && name[0] != '_' {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}

func hasGoFiles(folder string) bool { return len(goFiles(folder)) > 0 }

// changed reports whether any file has been saved, added or removed since the last call.
func (s *source) changed() bool {
	paths := slices.Clone(s.files)
	for _, folder := range s.folders {
		paths = append(paths, goFiles(folder)...)
	}
	before := s.seen
	s.seen = map[string]stamp{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			s.seen[path] = stamp{info.Size(), info.ModTime().UnixNano()}
		}
	}
	return !maps.Equal(before, s.seen)
}
