package main

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([-_][\w-]+)?(\.md|\.txt)?$`)

// licences returns the notices of Go and of every module that a platform's
// programs link, the browser's Arena among them.
func licences(p platform) (text []byte, err error) {
	const format = "{{if .Standard}}go\t{{.Root}}\t{{.Root}}{{else if not .Module.Main}}{{.Module.Path}}\t{{.Module.Dir}}\t{{.Dir}}{{end}}"
	list := []string{"list", "-deps", "-f", format}
	native, err := p.goCommand(append(list, programs...)...)
	if err != nil {
		return nil, err
	}
	browser, err := platform("js/wasm").goCommand(append(list, arena)...)
	if err != nil {
		return nil, err
	}
	found := map[string]string{} // files, by their titles
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(native) + string(browser)))) {
		if field := strings.Split(strings.TrimSpace(line), "\t"); len(field) == 3 {
			if err := findLicences(found, field[0], field[1], field[2]); err != nil {
				return nil, err
			}
		}
	}
	for _, title := range slices.Sorted(maps.Keys(found)) {
		notice, err := os.ReadFile(found[title])
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, "======== %s\n\n%s\n\n", title, notice)
	}
	return text, nil
}

// findLicences looks from a package's folder up to its module's, since a package
// may carry a licence of its own.
func findLicences(found map[string]string, module, root, dir string) error {
	licensed := false
	for ; strings.HasPrefix(dir, root); dir = filepath.Dir(dir) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			file := filepath.Join(dir, entry.Name())
			if filepath.Base(dir) == "gofont" && entry.Name() == "ttfs" {
				file = filepath.Join(file, "README") // the Go fonts' licence
			} else if entry.IsDir() || !licenceName.MatchString(entry.Name()) {
				continue
			}
			found[path.Join(module, filepath.ToSlash(file[len(root):]))], licensed = file, true
		}
	}
	if !licensed {
		return fmt.Errorf("%s has no licence file in %s, so it cannot be shipped", module, root)
	}
	return nil
}
