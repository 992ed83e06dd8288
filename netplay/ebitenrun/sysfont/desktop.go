//go:build !js

package sysfont

import (
	"cmp"
	"image"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// The fonts are found here, and not by go-text's fontscan, because that module's tests
// import 97 MB of sample fonts, which `go mod tidy` would download for every game.

// preferred names the usual sans-serif fonts of Linux and Android, Windows and macOS, best first.
var preferred = []string{
	"notosanscjk-regular", "notosanscjksc-regular", "sourcehansans-regular", "wqy-microhei", "wqy-zenhei", "nanumgothic", "droidsansfallbackfull",
	"notosansarabic-regular", "notonaskharabic-regular", "notosanshebrew-regular",
	"msyh", "msjh", "yugothm", "malgun", "segoeui", "seguisym", "seguiemj",
	"hiragino sans gb", "applesdgothicneo", "stheiti medium", "geezapro", "arial unicode",
	"dejavusans", "notocoloremoji",
}

const (
	// Any other font is tried only if it is large enough to hold thousands of characters.
	minFileSize = 1 << 20
	// maxFiles bounds the wait for a character that no font has, which anyone can put in a chat.
	maxFiles = 24
)

// installed holds the system's fonts in the order to try them. Each is opened at first use, or is nil.
var installed = sync.OnceValue(func() []func() *typeface { return find(folders()) })

func folders() []string {
	home, _ := os.UserHomeDir()
	switch runtime.GOOS {
	case "windows":
		return []string{filepath.Join(os.Getenv("SystemRoot"), "Fonts"), filepath.Join(os.Getenv("LocalAppData"), `Microsoft\Windows\Fonts`)}
	case "android":
		return []string{"/system/fonts"}
	case "ios":
		return []string{"/System/Library/Fonts"}
	case "darwin":
		return []string{"/System/Library/Fonts", "/Library/Fonts", home + "/Library/Fonts"}
	}
	dirs := []string{home + "/.fonts", cmp.Or(os.Getenv("XDG_DATA_HOME"), home+"/.local/share") + "/fonts"}
	for _, dir := range filepath.SplitList(cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share")) {
		dirs = append(dirs, dir+"/fonts")
	}
	return dirs
}

// find reads no font: it goes by the files' names and sizes. Folders that cannot be read are skipped.
func find(dirs []string) (fonts []func() *typeface) {
	type file struct {
		path string
		rank int
		size int64
	}
	var files []file
	for _, dir := range dirs {
		_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, _ error) error {
			name, kind, _ := strings.Cut(strings.ToLower(filepath.Base(path)), ".")
			if kind != "ttf" && kind != "ttc" && kind != "otf" {
				return nil
			}
			path = filepath.Join(dir, path)
			info, err := os.Stat(path) // follows a link
			if rank := slices.Index(preferred, name); err == nil && rank >= 0 {
				files = append(files, file{path, rank, info.Size()})
			} else if err == nil && info.Size() >= minFileSize {
				files = append(files, file{path, len(preferred), info.Size()})
			}
			return nil
		})
	}
	slices.SortStableFunc(files, func(a, b file) int { return cmp.Or(a.rank-b.rank, cmp.Compare(b.size, a.size)) })
	for _, f := range files[:min(len(files), maxFiles)] {
		fonts = append(fonts, sync.OnceValue(func() *typeface {
			parsed, err := open(f.path)
			if err != nil {
				slog.Debug("cannot use a font", "file", f.path, "reason", err)
				return nil
			}
			return parsed
		}))
	}
	return fonts
}

func drawInto(mask *image.Alpha, r rune, style Style) (advance float64, ok bool) {
	var buffer sfnt.Buffer
	for _, get := range installed() {
		f := get()
		if f == nil {
			continue
		}
		index, err := f.GlyphIndex(&buffer, r)
		if err != nil || index == 0 {
			continue
		}
		width, widthErr := f.GlyphAdvance(&buffer, index, fixed.I(style.Size), font.HintingNone)
		outline, err := f.LoadGlyph(&buffer, index, fixed.I(style.Size), nil)
		if err != nil || widthErr != nil {
			if advance, ok := f.file.drawBitmap(mask, index, style.Size); ok {
				return advance, true
			}
			continue
		}
		fill(mask, outline, float32(style.Slant), 0)
		if style.Bold { // a second copy thickens the strokes, so no bold font need be found
			fill(mask, outline, float32(style.Slant), float32(style.Size)/32)
		}
		return float64(width) / 64, true
	}
	return 0, false
}

// fill draws an outline over the mask, leaning and moved right by shift.
func fill(mask *image.Alpha, outline sfnt.Segments, slant, shift float32) {
	pen := vector.NewRasterizer(mask.Rect.Dx(), mask.Rect.Dy())
	for _, s := range outline {
		var x, y [3]float32
		for i, p := range s.Args {
			x[i] = (float32(p.X)-slant*float32(p.Y))/64 + shift - float32(mask.Rect.Min.X)
			y[i] = float32(p.Y)/64 - float32(mask.Rect.Min.Y)
		}
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			pen.MoveTo(x[0], y[0])
		case sfnt.SegmentOpLineTo:
			pen.LineTo(x[0], y[0])
		case sfnt.SegmentOpQuadTo:
			pen.QuadTo(x[0], y[0], x[1], y[1])
		case sfnt.SegmentOpCubeTo:
			pen.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	pen.Draw(mask, mask.Rect, image.Opaque, image.Point{})
}
