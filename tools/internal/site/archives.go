package site

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
)

// addArchives adds each wasm in the encodings that a server offers.
func (site files) addArchives(dir string, owned manifest) {
	type job struct {
		name   string
		writer func(io.Writer) io.WriteCloser
		data   []byte
	}
	jobs := []*job{{name: brotliName, writer: inBrotli}, {name: gzipName, writer: inGzip}}
	if site[LabFolder+"/"+wasmName] != nil {
		jobs = append(jobs, &job{name: LabFolder + "/" + gzipName, writer: inGzip})
	}
	var all sync.WaitGroup
	for _, j := range jobs {
		source := strings.TrimSuffix(j.name, filepath.Ext(j.name))
		// Compressing takes seconds, so an archive in dir is used again if it is of the same build.
		// An interrupted run lists two builds, and the archive may be of either.
		old, err := os.ReadFile(filepath.Join(dir, j.name))
		if err == nil && len(owned.Files[source]) == 1 && owned.lists(source, site[source]) && owned.lists(j.name, old) {
			j.data = old
			continue
		}
		all.Go(func() {
			var archive bytes.Buffer
			w := j.writer(&archive)
			w.Write(site[source]) // a bytes.Buffer cannot fail
			w.Close()
			j.data = archive.Bytes()
		})
	}
	all.Wait()
	for _, j := range jobs {
		site[j.name] = j.data
	}
}

func inGzip(to io.Writer) io.WriteCloser {
	w, _ := gzip.NewWriterLevel(to, gzip.BestCompression) // the level is valid
	return w
}

// inBrotli has the largest window that browsers take. The next quality is many times slower.
func inBrotli(to io.Writer) io.WriteCloser {
	return brotli.NewWriterOptions(to, brotli.WriterOptions{Quality: 9, LGWin: 24})
}
