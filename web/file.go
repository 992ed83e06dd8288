package web

import (
	"io/fs"
	"sync"
)

// file is an asset that is read again whenever it changes.
type file struct {
	fs                fs.FS
	name, contentType string

	mu    sync.Mutex
	info  fs.FileInfo
	asset *asset
}

func (f *file) exists() bool {
	_, err := fs.Stat(f.fs, f.name)
	return err == nil
}

func (f *file) load() (*asset, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	info, err := fs.Stat(f.fs, f.name)
	if err != nil {
		return nil, err
	}
	if f.asset == nil || info.Size() != f.info.Size() || !info.ModTime().Equal(f.info.ModTime()) {
		plain, err := fs.ReadFile(f.fs, f.name)
		if err != nil {
			return nil, err
		}
		gzipped, _ := fs.ReadFile(f.fs, f.name+".gz") // optional
		f.info, f.asset = info, newAsset(f.contentType, plain, gzipped)
	}
	return f.asset, nil
}
