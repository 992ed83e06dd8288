//go:build !js

package sysfont

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
)

// install makes some files the only fonts of the system.
func install(t *testing.T, files map[string][]byte) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "sub"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, "sub", name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	before, fonts := installed, find([]string{filepath.Join(dir, "missing"), dir})
	installed = func() []func() *typeface { return fonts }
	t.Cleanup(func() { installed = before })
}

func large(font []byte) []byte { return slices.Concat(font, make([]byte, minFileSize)) }

// oddCollection holds one font, with every table at an odd offset.
func oddCollection(font []byte) []byte {
	const start = 17
	file := slices.Concat([]byte("ttcf\x00\x01\x00\x00\x00\x00\x00\x01"), []byte{0, 0, 0, start, 0}, font)
	for table := range int(binary.BigEndian.Uint16(font[4:])) {
		offset := file[start+12+16*table+8:]
		binary.BigEndian.PutUint32(offset, binary.BigEndian.Uint32(offset)+start)
	}
	return file
}

func TestWhichFontIsUsed(t *testing.T) {
	const none, regular, mono = 0, 25, 60 // the advance of an i
	for name, test := range map[string]struct {
		files map[string][]byte
		want  float64
	}{
		"no fonts":           {nil, none},
		"a small unknown":    {map[string][]byte{"Other.ttf": goregular.TTF}, none},
		"a large unknown":    {map[string][]byte{"Other.OTF": large(gomono.TTF)}, mono},
		"not a font's name":  {map[string][]byte{"msyh.txt": large(gomono.TTF)}, none},
		"a known one first":  {map[string][]byte{"A.ttf": large(gomono.TTF), "MSYH.TTC": goregular.TTF}, regular},
		"an odd collection":  {map[string][]byte{"wqy-microhei.ttc": oddCollection(gomono.TTF)}, mono},
		"past a damaged one": {map[string][]byte{"msyh.ttc": gomono.TTF[:5000], "msjh.ttc": nil, "malgun.ttf": goregular.TTF}, regular},
	} {
		t.Run(name, func(t *testing.T) {
			install(t, test.files)
			g, ok := Draw('i', Style{Size: 100})
			if ok != (test.want != none) || g.Advance < test.want-1 || g.Advance > test.want+1 {
				t.Errorf("got %v with an advance of %v, want %v", ok, g.Advance, test.want)
			}
		})
	}
}

func TestOnlySoManyFilesAreTried(t *testing.T) {
	files := map[string][]byte{}
	for i := range maxFiles + 1 {
		files[fmt.Sprint(i, ".ttf")] = large(nil)
	}
	install(t, files)
	if len(installed()) != maxFiles {
		t.Errorf("%d files would be opened", len(installed()))
	}
}

func TestAGlyphFollowsItsStyle(t *testing.T) {
	install(t, map[string][]byte{"msyh.ttc": goregular.TTF})
	plain, _ := Draw('l', Style{Size: 100})
	bold, _ := Draw('l', Style{Size: 100, Bold: true})
	leaning, _ := Draw('l', Style{Size: 100, Slant: 0.5})
	if r := plain.Mask.Rect; r.Max.Y < 0 || r.Max.Y > 3 || r.Dy() < 70 || r.Dy() > 85 || plain.Mask.AlphaAt(r.Min.X+4, -40).A != 255 {
		t.Errorf("an l covers %v", r)
	}
	if bold.Mask.Rect.Dx() <= plain.Mask.Rect.Dx() || leaning.Mask.Rect.Max.X < plain.Mask.Rect.Max.X+20 {
		t.Errorf("plain %v, bold %v, leaning %v", plain.Mask.Rect, bold.Mask.Rect, leaning.Mask.Rect)
	}
	if space, ok := Draw(' ', Style{Size: 100}); !ok || !space.Mask.Rect.Empty() || space.Advance == 0 {
		t.Errorf("a space is %+v, %v", space, ok)
	}
	for size, r := range map[int]rune{0: 'l', MaxSize + 1: 'l', 20: '王', 21: -1} {
		if _, ok := Draw(r, Style{Size: size}); ok {
			t.Errorf("drew %q at size %d", r, size)
		}
	}
}
