//go:build dist

package site

import (
	"embed"
	"io/fs"
)

// `make dist` fills the folder. The wasm is left out, since its gzip archive stands
// in for it at a quarter of the size.
//
//go:embed bundle/index.html bundle/*.js bundle/game.wasm.gz bundle/game.wasm.br
//go:embed bundle/lab/index.html bundle/lab/*.js bundle/lab/game.wasm.gz
var embedded embed.FS

func init() {
	bundle, _ = fs.Sub(embedded, "bundle") // the name is valid
}
