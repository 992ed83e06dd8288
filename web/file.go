package web

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"mime"
	"path"
	"strings"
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
		archive, _ := fs.ReadFile(f.fs, f.name+".br") // optional
		if isBrotliOf(archive, plain) {
			f.asset.brotli = archive
		}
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

// folder is the files below one name. It remembers only those that exist, so
// requests cannot make it grow beyond them.
type folder struct {
	fs   fs.FS
	name string

	mu    sync.Mutex
	files map[string]*file
}

func (d *folder) file(name string) (*file, bool) {
	if !fs.ValidPath(name) || !strings.HasPrefix(name, d.name+"/") || !d.lists(name) {
		return nil, false
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.files[name] == nil {
		contentType := cmp.Or(mime.TypeByExtension(path.Ext(name)), "application/octet-stream")
		d.files[name] = &file{fs: d.fs, name: name, contentType: contentType}
	}
	return d.files[name], true
}

// lists looks for a regular file by its exact spelling, since a file system that
// ignores case gives each file countless names.
func (d *folder) lists(name string) (found bool) {
	fs.WalkDir(d.fs, d.name, func(seen string, entry fs.DirEntry, err error) error {
		found = err == nil && seen == name && entry.Type().IsRegular()
		if found {
			return fs.SkipAll
		}
		if err == nil && entry.IsDir() && !strings.HasPrefix(name, seen+"/") {
			return fs.SkipDir
		}
		return nil
	})
	return found
}
