package statesync

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"io"
)

// A packed state is sent as a stream of blocks, each deflated by itself. So the sender can
// compress a little in each update, and the receiver knows what each block must inflate to.
const (
	blockSize = 32 << 10
	// A block follows its length, a u16. One that would not shrink is sent as it is.
	blockHeader = 2
)

var errDamaged = errors.New("it does not inflate to its size")

// maxStream returns the most bytes in the stream of a state of some size.
func maxStream(size int) int { return size + (size+blockSize-1)/blockSize*blockHeader }

// deflater makes the stream of a state, as far as it is needed.
type deflater struct {
	rest   []byte // of the state, not yet in the stream
	stream []byte
	writer *flate.Writer
}

// next adds a block to the stream.
func (d *deflater) next() {
	block := d.rest[:min(len(d.rest), blockSize)]
	d.rest = d.rest[len(block):]
	// What fits one datagram is not worth the compressor's megabyte of tables.
	if len(block) > chunkSize {
		if deflated := d.deflate(block); len(deflated) < len(block) {
			block = deflated
		}
	}
	d.stream = append(binary.LittleEndian.AppendUint16(d.stream, uint16(len(block))), block...)
}

func (d *deflater) deflate(block []byte) []byte {
	if d.writer == nil {
		d.writer, _ = flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	}
	var deflated bytes.Buffer
	d.writer.Reset(&deflated)
	d.writer.Write(block) // a bytes.Buffer cannot fail
	d.writer.Close()
	return deflated.Bytes()
}

// inflater turns a stream back into a state, which it never lets grow past its size.
type inflater struct {
	size     int
	state    []byte
	received int    // bytes of the stream
	partial  []byte // the last of those, short of a block
	reader   io.ReadCloser
}

// write takes the next bytes of the stream.
func (f *inflater) write(data []byte) error {
	f.received += len(data)
	f.partial = append(f.partial, data...)
	for len(f.partial) >= blockHeader && len(f.state) < f.size {
		end := blockHeader + int(binary.LittleEndian.Uint16(f.partial))
		if end > len(f.partial) {
			break
		}
		if err := f.inflate(f.partial[blockHeader:end]); err != nil {
			return err
		}
		f.partial = f.partial[end:]
	}
	return nil
}

func (f *inflater) inflate(block []byte) error {
	start, size := len(f.state), min(f.size-len(f.state), blockSize)
	if len(block) == size {
		f.state = append(f.state, block...)
		return nil
	}
	if f.reader == nil {
		f.reader = flate.NewReader(nil)
	}
	f.reader.(flate.Resetter).Reset(bytes.NewReader(block), nil) // it returns no error
	// There is room for one byte too many, which shows a block that holds more.
	f.state = append(f.state, make([]byte, size+1)...)
	got, _ := io.ReadFull(f.reader, f.state[start:])
	f.state = f.state[:start+size]
	if got != size || len(block) > size {
		return errDamaged
	}
	return nil
}
