// Package source reads Noto Sans CJK from the Go module that carries it, and
// cuts it into pages. It runs the go command, so it is for builds and tests.
package source

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"github.com/retick/retick/game/internal/noto"
)

// go.mod and go.sum pin the module, and with it these paths and the index.
const (
	module       = "github.com/go-text/typesetting-utils"
	fontPath     = "opentype/collections/NotoSansCJK-Bold.ttc"
	fontName     = "Noto Sans CJK SC Bold"
	fontIndex    = 2
	licencePath  = "harfbuzz/harfbuzz_reference/in-house/COPYING"
	licenceTitle = "SIL OPEN FONT LICENSE Version 1.1"
)

// Font is the whole font.
type Font struct {
	// Licence must go wherever the pages go.
	Licence []byte

	parsed *sfnt.Font
}

// Open reads the font, after downloading its module if need be.
func Open() (*Font, error) {
	dir, err := download()
	if err != nil {
		return nil, err
	}
	file, err := os.ReadFile(filepath.Join(dir, fontPath))
	if err != nil {
		return nil, err
	}
	collection, err := sfnt.ParseCollection(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", fontPath, err)
	}
	parsed, err := collection.Font(fontIndex)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", fontPath, err)
	}
	if name, _ := parsed.Name(nil, sfnt.NameIDFull); name != fontName {
		return nil, fmt.Errorf("font %d of %s is %q, not %q", fontIndex, fontPath, name, fontName)
	}
	licence, err := readLicence(dir, parsed)
	return &Font{Licence: licence, parsed: parsed}, err
}

func download() (dir string, err error) {
	var answer struct{ Dir, Error string }
	command := exec.Command("go", "mod", "download", "-json", module)
	command.Stderr = os.Stderr
	out, err := command.Output()
	if err = cmp.Or(err, json.Unmarshal(out, &answer)); err != nil {
		return "", fmt.Errorf("cannot download %s: %s", module, cmp.Or(answer.Error, err.Error()))
	}
	return answer.Dir, nil
}

// readLicence joins the font's own notices to the text of the licence they name.
func readLicence(dir string, parsed *sfnt.Font) ([]byte, error) {
	copyright, copyrightErr := parsed.Name(nil, sfnt.NameIDCopyright)
	notice, noticeErr := parsed.Name(nil, sfnt.NameIDLicense)
	file, err := os.ReadFile(filepath.Join(dir, licencePath))
	if err = cmp.Or(err, copyrightErr, noticeErr); err != nil {
		return nil, fmt.Errorf("cannot read the font's licence: %w", err)
	}
	start := bytes.Index(file, []byte(licenceTitle))
	if start < 0 {
		return nil, fmt.Errorf("%s lacks the %s", licencePath, licenceTitle)
	}
	const layout = "These files hold outlines from %s, in another format.\n\n%s\n\n%s\n\n%s"
	return fmt.Appendf(nil, layout, fontName, copyright, notice, file[start:]), nil
}

// Cut returns a page's file.
func (f *Font) Cut(page noto.Page) (file []byte, err error) {
	var buffer sfnt.Buffer
	file = noto.Encode(func(yield func(rune, noto.Glyph) bool) {
		for r := page.First; r < page.End; r++ {
			g, ok, glyphErr := f.glyph(&buffer, r)
			if glyphErr != nil {
				err = fmt.Errorf("%U: %w", r, glyphErr)
			}
			if err != nil || ok && !yield(r, g) {
				return
			}
		}
	})
	return file, err
}

// glyph returns false for a character that is missing, or too large for a page.
func (f *Font) glyph(buffer *sfnt.Buffer, r rune) (g noto.Glyph, ok bool, err error) {
	index, err := f.parsed.GlyphIndex(buffer, r)
	if err != nil || index == 0 {
		return g, false, err
	}
	// A size in sixty-fourths, so that each of those is one unit.
	const size fixed.Int26_6 = noto.Em
	advance, err := f.parsed.GlyphAdvance(buffer, index, size, font.HintingNone)
	if err != nil {
		return g, false, err
	}
	segments, err := f.parsed.LoadGlyph(buffer, index, size, nil)
	g.Advance = int(advance)
	reach := g.Advance
	for _, s := range segments {
		step := noto.Segment{Op: s.Op}
		for i, p := range s.Args[:noto.PointsOf[s.Op]] {
			x, y := int(p.X), int(p.Y)
			step.Points[i], reach = image.Pt(x, y), max(reach, x, -x, y, -y)
		}
		g.Segments = append(g.Segments, step)
	}
	return g, reach <= noto.Reach, err
}
