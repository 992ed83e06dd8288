package plan

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
)

// number is a number or a bool within the packed form of a type of fixed size.
type number struct {
	path       string
	kind       reflect.Kind
	start, end int
}

// numberAt returns the number that covers a packed offset.
func (n *node) numberAt(at int) number {
	path, start := "", 0
	for {
		switch n.kind {
		case reflect.Struct:
			for _, f := range n.fields {
				if at < start+f.width {
					path, n = path+"."+f.name, f.node
					break
				}
				start += f.width
			}
		case reflect.Array:
			n = n.elem
			i := (at - start) / n.width
			path, start = fmt.Sprintf("%s[%d]", path, i), start+i*n.width
		default:
			return number{path, n.kind, start, start + n.width}
		}
	}
}

func (n number) format(packed []byte) string {
	var word [8]byte
	unused := 64 - 8*copy(word[:], packed[n.start:n.end])
	bits := binary.LittleEndian.Uint64(word[:])
	switch n.kind {
	case reflect.Bool:
		return fmt.Sprint(bits != 0)
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		return fmt.Sprint(int64(bits<<unused) >> unused)
	case reflect.Float32:
		return fmt.Sprint(math.Float32frombits(uint32(bits)))
	case reflect.Float64:
		return fmt.Sprint(math.Float64frombits(bits))
	}
	return fmt.Sprint(bits)
}

// formatKey is format for a map's key, of which there may be many. Any but a simple one is in hex.
func (n *node) formatKey(packed []byte) string {
	if n.depth > 2 || n.leaves > 4 {
		return fmt.Sprintf("%x", packed)
	}
	return n.format(packed)
}

// maxFormatted bounds the bytes of a value that are written out.
const maxFormatted = 64

func (n *node) format(packed []byte) string {
	var fields []string
	for at := 0; at < min(len(packed), maxFormatted); {
		f := n.numberAt(at)
		if f.path == "" {
			return f.format(packed)
		}
		at = f.end
		if slices.Max(packed[f.start:f.end]) != 0 {
			fields = append(fields, strings.TrimPrefix(f.path, ".")+":"+f.format(packed))
		}
	}
	return "{" + strings.Join(fields, " ") + "}"
}
