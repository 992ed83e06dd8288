//go:build !js

package savefile

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

// lockWait outlasts a session that is being left.
const lockWait = 5 * time.Second

// File is a save, and the lock on it.
type File struct {
	path string
	lock *flock.Flock
}

// Open returns a game's save of a name, which is nil if there is none. It refuses one of over limit bytes.
func Open(ctx context.Context, game, name string, limit int) (*File, []byte, error) {
	dir, err := os.UserConfigDir()
	dir = filepath.Join(dir, "retick", url.QueryEscape(game))
	f := &File{path: filepath.Join(dir, name+".save"), lock: flock.New(filepath.Join(dir, name+".lock"))}
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return nil, nil, unwritable(f.path, err)
	}
	wait, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	switch _, err := f.lock.TryLockContext(wait, 50*time.Millisecond); {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, nil, ErrInUse
	case err != nil:
		return nil, nil, unwritable(f.path, err)
	}
	data, err := read(f.path, limit)
	if err != nil {
		f.Close()
		return nil, nil, unreadable(f.path, err)
	}
	return f, data, nil
}

func read(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if err != nil {
		return nil, err
	}
	return data, checkSize(data, limit)
}

// Where returns what a person finds the save by.
func (f *File) Where() string { return f.path }

// Write replaces the save.
func (f *File) Write(data []byte) error {
	if err := replace(f.path, data); err != nil {
		return unwritable(f.path, err)
	}
	return nil
}

func replace(path string, data []byte) error {
	file, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return err
	}
	// The new name is safe only once its folder is flushed. Windows cannot do that, so there the file is.
	name, mode := filepath.Dir(path), os.O_RDONLY
	if runtime.GOOS == "windows" {
		name, mode = path, os.O_RDWR
	}
	file, err = os.OpenFile(name, mode, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// Close lets another session have the save.
func (f *File) Close() { _ = f.lock.Unlock() } // the end of the process would unlock it too
