package site

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// zstdWindow is the largest that browsers accept (RFC 9659).
const zstdWindow = 8 << 20

// addArchives adds the wasm in each encoding that a server offers.
func (site files) addArchives(dir string, owned manifest) {
	wasm := site[wasmName]
	// Compressing takes seconds, so an archive in dir is used again if it is of the same build.
	archive := func(name string, compress func([]byte) []byte) []byte {
		old, err := os.ReadFile(filepath.Join(dir, name))
		// An interrupted run lists two builds, and the archive may be of either.
		if err == nil && len(owned.Files[wasmName]) == 1 && owned.lists(wasmName, wasm) && owned.lists(name, old) {
			return old
		}
		return compress(wasm)
	}
	var gzipped []byte
	var other sync.WaitGroup
	other.Go(func() { gzipped = archive(gzipName, inGzip) })
	site[zstdName] = archive(zstdName, inZstd)
	other.Wait()
	site[gzipName] = gzipped
}

func inGzip(plain []byte) []byte {
	var archive bytes.Buffer
	w := gzip.NewWriter(&archive)
	w.Write(plain) // a bytes.Buffer cannot fail
	w.Close()
	return archive.Bytes()
}

// inZstd ends its frame with a checksum, by which package web knows whose archive it is.
func inZstd(plain []byte) []byte {
	w, _ := zstd.NewWriter(nil, // the options are valid
		zstd.WithEncoderLevel(zstd.SpeedBestCompression), zstd.WithWindowSize(zstdWindow), zstd.WithEncoderCRC(true), zstd.WithEncoderConcurrency(1))
	return w.EncodeAll(plain, nil)
}
