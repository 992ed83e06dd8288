package statesync

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/retick/retick/netplay/internal/probe"
	"github.com/retick/retick/sim"
)

func streamOf(state []byte) []byte {
	d := deflater{rest: state}
	for len(d.rest) > 0 {
		d.next()
	}
	return d.stream
}

func cells(f probe.Filling) []byte {
	s := new(probe.Big)
	f.Init(s, sim.Setup{Seed: 1})
	return s.Cells[:]
}

func TestAStreamGivesItsStateBackInAnyPieces(t *testing.T) {
	for _, f := range []probe.Filling{probe.Zeros, probe.Entities, probe.Random} {
		all := cells(f)
		for _, size := range []int{0, 1, chunkSize + 1, blockSize, 2*blockSize + 1} {
			stream, back := streamOf(all[:size]), inflater{size: size}
			for piece := range slices.Chunk(stream, 1+size%777) {
				if err := back.write(piece); err != nil {
					t.Fatal(err)
				}
			}
			if !bytes.Equal(back.state, all[:size]) || len(stream) > maxStream(size) || f != probe.Random && size >= blockSize && len(stream) > size/3 {
				t.Errorf("%d bytes of %s came back as %d, from a stream of %d", size, f, len(back.state), len(stream))
			}
		}
	}
}

func TestABlockMustInflateToItsSize(t *testing.T) {
	const size = 20_000
	for name, block := range map[string][]byte{
		"a bomb":          new(deflater).deflate(make([]byte, 10<<20)),
		"a byte too many": new(deflater).deflate(make([]byte, size+1)),
		"a byte too few":  new(deflater).deflate(make([]byte, size-1)),
		"not deflated":    bytes.Repeat([]byte{0xff}, 100),
		"empty":           {},
	} {
		f := inflater{size: size}
		if err := f.write(append(binary.LittleEndian.AppendUint16(nil, uint16(len(block))), block...)); err == nil || cap(f.state) > 2*size {
			t.Errorf("%s: %v, with %d bytes held", name, err, cap(f.state))
		}
	}
}

// BenchmarkCompress times the most compressing that one update does.
func BenchmarkCompress(b *testing.B) {
	for _, f := range []probe.Filling{probe.Zeros, probe.Entities, probe.Random} {
		b.Run(string(f), func(b *testing.B) {
			state, d := cells(f), new(deflater)
			for b.Loop() {
				d.rest, d.stream = state, d.stream[:0]
				for range blocksAtOnce {
					d.next()
				}
			}
		})
	}
}
