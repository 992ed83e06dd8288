//go:build !js

package noto

import (
	"embed"
	"errors"
)

// In a clean clone the folder holds only its .gitignore.
//
//go:embed all:pages
var embedded embed.FS

// Load is the [Loader] of the pages that were built into the program.
func Load(page Page, done func([]byte, error)) {
	file, err := embedded.ReadFile("pages/" + page.File())
	if err != nil {
		err = errors.New("this program was built without it: run `make font` and build again")
	}
	done(file, err)
}
