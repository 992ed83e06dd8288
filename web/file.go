package web

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"sync"
)

// file is an asset that is read again whenever it changes.
type file struct {
	fs                fs.FS
	name, contentType string
	standard          *asset              // if set, served while the file is missing
	edit              func([]byte) []byte // if set, applied to what is read

	mu    sync.Mutex
	info  fs.FileInfo
	asset *asset
}

// stat describes a file, or else the archive that stands in for it.
func stat(files fs.FS, name string) (fs.FileInfo, error) {
	info, err := fs.Stat(files, name)
	if errors.Is(err, fs.ErrNotExist) {
		return fs.Stat(files, name+".gz")
	}
	return info, err
}

func (f *file) load() (*asset, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	info, err := stat(f.fs, f.name)
	if errors.Is(err, fs.ErrNotExist) && f.standard != nil {
		return f.standard, nil
	} else if err != nil {
		return nil, err
	}
	if f.asset == nil || info.Size() != f.info.Size() || !info.ModTime().Equal(f.info.ModTime()) {
		gzipped, _ := fs.ReadFile(f.fs, f.name+".gz") // optional
		plain, err := fs.ReadFile(f.fs, f.name)
		if errors.Is(err, fs.ErrNotExist) {
			plain, err = gunzip(gzipped)
		}
		if err != nil {
			return nil, err
		}
		if f.edit != nil {
			plain = f.edit(plain)
		}
		f.info, f.asset = info, newAsset(f.contentType, plain, gzipped)
	}
	return f.asset, nil
}

func gunzip(gzipped []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(gzipped))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}
