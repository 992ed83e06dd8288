// Package manual reads the Go code in the project's Markdown pages, for the tests
// that compile and follow it.
//
// A block is one of three kinds. One that follows the comment
//
//	<!-- quote PATH -->
//
// is part of that file, or all of it if it has a package clause. Any other block
// with a package clause is a file that must compile. The rest are fragments:
// declarations or statements that must compile once they have their imports and
// the names that a reader takes for granted. A fragment names any others in
//
//	<!-- given DECLARATIONS -->
//
// A fence such as ```go title="main.go" says where the reader saves the block.
package manual

import (
	"regexp"
	"strings"
)

// The tutorial's module, and the package that holds its game here.
const (
	TutorialModule = "sumo"
	TutorialSource = "github.com/retick/retick/game/examples/sumo"
)

// Block is a fenced block of Go.
type Block struct {
	Line                      int // of the code's start
	Quote, Given, Title, Code string
}

var fenced = regexp.MustCompile("(?ms)(?:^<!-- (quote|given) ([^>]*?) -->\n+)?^ *```go\\b(?: title=\"([^\"\n]*)\")?[^\n]*\n(.*?)^ *```$")

// Blocks returns a page's blocks.
func Blocks(page string) (blocks []Block) {
	page = strings.ReplaceAll(page, "\r\n", "\n")
	for _, at := range fenced.FindAllStringSubmatchIndex(page, -1) {
		part := func(n int) string { return page[max(at[2*n], 0):max(at[2*n+1], 0)] }
		b := Block{Line: 1 + strings.Count(page[:at[8]], "\n"), Title: part(3), Code: part(4)}
		if part(1) == "quote" {
			b.Quote = part(2)
		} else {
			b.Given = part(2)
		}
		blocks = append(blocks, b)
	}
	return blocks
}
