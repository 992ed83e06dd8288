//go:build !js

package sysfont

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/image/font/sfnt"
)

// typeface is a font, and its file for what package sfnt does not read.
type typeface struct {
	*sfnt.Font
	file aligned
}

// open leaves the file open and reads glyphs as they are needed, since a font may be 20 MB.
func open(path string) (*typeface, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	member := int64(0)
	if strings.HasPrefix(filepath.Base(path), "NotoSansCJK-") {
		member = 2 // the Chinese forms, after the Japanese and the Korean
	}
	f := &typeface{file: align(file, member)}
	if f.Font, err = sfnt.ParseReaderAt(f.file); err != nil {
		file.Close()
		return nil, err
	}
	return f, nil
}

// aligned is one font of a file, as package sfnt can read it. That package refuses a table
// whose offset is not a multiple of 4, and WenQuanYi's fonts, common on Linux, have such
// tables. So the file appears again at each multiple of the period, which is 1 more than a
// multiple of 4, and a new directory points at the copy in which each table is aligned.
type aligned struct {
	file      io.ReaderAt
	directory []byte
}

const headerSize, entrySize = 12, 16 // of a font's directory

const period = 100_000_001 // longer than a font, and five of them are within sfnt's limit

// align picks a member if the file is a collection. It leaves a short read for the parser to refuse.
func align(file io.ReaderAt, member int64) aligned {
	read := func(at int64, size int) []byte {
		data := make([]byte, size)
		_, _ = file.ReadAt(data, at)
		return data
	}
	var start int64
	if string(read(0, 4)) == "ttcf" {
		start = int64(binary.BigEndian.Uint32(read(headerSize+4*member, 4)))
	}
	directory := read(start, headerSize+entrySize*int(binary.BigEndian.Uint16(read(start+4, 2))))
	for entry := directory[headerSize:]; len(entry) > 0; entry = entry[entrySize:] {
		offset := binary.BigEndian.Uint32(entry[8:])
		binary.BigEndian.PutUint32(entry[8:], offset+(4-offset%4)*period)
		if tag := string(entry[:4]); tag == "kern" || tag == "GPOS" {
			clear(entry[12:16]) // kerning is not used, so a form that sfnt does not know must not matter
		}
	}
	return aligned{file, directory}
}

func (a aligned) ReadAt(p []byte, offset int64) (int, error) {
	if offset < period {
		return bytes.NewReader(a.directory).ReadAt(p, offset)
	}
	return a.file.ReadAt(p, offset%period)
}
