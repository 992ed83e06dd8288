// Phones type-checks packages for Android and iOS, with neither SDK and without compiling anything.
// It is `make phones`.
//
// Ebitengine's own code for phones is cgo, which needs the SDKs' headers. So of other modules only the
// declarations are read, with whatever names C left unchecked. This module's code is checked in full.
package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"slices"

	"golang.org/x/tools/go/packages"
)

// desktopOnly holds libraries that compile for a phone, since Go's build tags take Android for Linux
// and iOS for macOS, and then cannot work there.
var desktopOnly = []string{"github.com/atotto/clipboard", "github.com/jezek/xgb"}

func main() {
	for _, system := range []string{"android", "ios"} {
		checked, err := check(system, os.Args[1:])
		if err != nil {
			fmt.Fprintf(os.Stderr, "%s/arm64:\n%v\n", system, err)
			os.Exit(1)
		}
		fmt.Printf("%s/arm64: %d packages type-check\n", system, checked)
	}
}

// check returns how many of this module's packages it has checked.
func check(system string, patterns []string) (checked int, err error) {
	roots, err := packages.Load(&packages.Config{
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule,
		Env:  append(os.Environ(), "GOOS="+system, "GOARCH=arm64", "CGO_ENABLED=1"),
	}, patterns...)
	if err != nil {
		return 0, err
	}
	var faults []error
	files := token.NewFileSet()
	for pkg := range packages.Postorder(roots) {
		own := pkg.Module != nil && pkg.Module.Main
		for _, fault := range pkg.Errors {
			faults = append(faults, fault)
		}
		if slices.Contains(desktopOnly, pkg.PkgPath) {
			faults = append(faults, fmt.Errorf("%s is linked, and works only on a desktop", pkg.PkgPath))
		}
		var syntax []*ast.File
		for _, name := range pkg.GoFiles {
			file, err := parser.ParseFile(files, name, nil, parser.SkipObjectResolution)
			if err != nil {
				return 0, err
			}
			syntax = append(syntax, file)
		}
		config := types.Config{
			Importer: importsOf{pkg}, Sizes: types.SizesFor("gc", "arm64"), FakeImportC: true, IgnoreFuncBodies: !own,
			Error: func(err error) {
				if own {
					faults = append(faults, err)
				}
			},
		}
		pkg.Types, _ = config.Check(pkg.PkgPath, files, syntax, nil) // Error has heard them all
		if own {
			checked++
		}
	}
	if checked == 0 {
		faults = append(faults, errors.New("name some of this module's packages"))
	}
	return checked, errors.Join(faults...)
}

// importsOf serves the packages that one imports, which have been checked before it.
type importsOf struct{ *packages.Package }

func (p importsOf) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if imported := p.Imports[path]; imported != nil {
		return imported.Types, nil
	}
	return nil, errors.New("go list does not have it")
}
