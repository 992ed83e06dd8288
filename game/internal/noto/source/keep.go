//go:build keep

package source

// This import keeps the module in go.mod. It is never compiled, since the
// package embeds 180 MB of other fonts.
import _ "github.com/go-text/typesetting-utils/opentype"
