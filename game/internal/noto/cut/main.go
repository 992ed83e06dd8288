// Cut writes the font's pages and its licence into a folder. `make font` runs it.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/retick/retick/game/internal/noto"
	"github.com/retick/retick/game/internal/noto/source"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "Usage: cut FOLDER")
		os.Exit(2)
	}
	if err := cut(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "cut:", err)
		os.Exit(1)
	}
}

func cut(dir string) error {
	font, err := source.Open()
	if err != nil {
		return err
	}
	for page := range noto.Pages() {
		file, err := font.Cut(page)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, page.File()), file, 0o644); err != nil {
			return err
		}
	}
	// Last, since make takes it as the sign that the folder is complete.
	return os.WriteFile(filepath.Join(dir, "LICENSE.txt"), font.Licence, 0o644)
}
