package savefile

import (
	"context"
	"crypto/rand"
	"errors"
	"syscall/js"

	"github.com/retick/retick/netplay/internal/browser"
)

// File is a save in IndexedDB, since a browser may lose what localStorage has been given for seconds after.
//
// A page on plain HTTP has no locks, so the latest tab to open a save takes it: it stores a
// token beside it, and each write checks that in its own transaction.
type File struct {
	db                    js.Value
	database, name, token string
}

// Open returns a game's save of a name, which is nil if there is none. It refuses one of over limit bytes.
func Open(ctx context.Context, game, name string, limit int) (*File, []byte, error) {
	f := &File{database: "retick/" + game + "/saves", name: name, token: rand.Text()}
	data, err := f.take(ctx)
	if err == nil {
		err = checkSize(data, limit)
	}
	if err != nil {
		f.Close()
		return nil, nil, unreadable(f.Where(), err)
	}
	return f, data, nil
}

func (f *File) take(ctx context.Context) (data []byte, err error) {
	defer browser.Catch(&err)
	request := browser.Get(js.Global(), "indexedDB").Call("open", f.database, 1)
	defer browser.Listen(request, "upgradeneeded", func(js.Value) { request.Get("result").Call("createObjectStore", "saves") })()
	if err := await(ctx, request, "success", "error"); err != nil {
		return nil, err
	}
	f.db = request.Get("result")
	tx, store := f.begin()
	store.Call("put", f.token, f.name+"/owner")
	found := store.Call("get", f.name)
	if err := await(ctx, tx, "complete", "abort"); err != nil {
		return nil, err
	}
	if saved := found.Get("result"); !saved.IsUndefined() {
		data = make([]byte, saved.Length())
		js.CopyBytesToGo(data, saved)
	}
	return data, nil
}

func (f *File) begin() (tx, store js.Value) {
	tx = f.db.Call("transaction", "saves", "readwrite", map[string]any{"durability": "strict"})
	return tx, tx.Call("objectStore", "saves")
}

// await waits for one of two events.
func await(ctx context.Context, target js.Value, good, bad string) error {
	done := make(chan error, 2)
	defer browser.Listen(target, good, func(js.Value) { done <- nil })()
	defer browser.Listen(target, bad, func(js.Value) { done <- errors.New("the browser's storage gave up") })()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Where returns what a person finds the save by.
func (f *File) Where() string { return "IndexedDB:" + f.database + "/" + f.name }

// Write replaces the save, unless another tab has taken it.
func (f *File) Write(data []byte) error {
	owned, err := f.replace(data)
	switch {
	case err != nil:
		return unwritable(f.Where(), err)
	case !owned:
		return ErrInUse
	}
	return nil
}

func (f *File) replace(data []byte) (owned bool, err error) {
	defer browser.Catch(&err)
	bytes := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(bytes, data)
	tx, store := f.begin()
	owner := store.Call("get", f.name+"/owner")
	var refused error
	defer browser.Listen(owner, "success", func(js.Value) {
		owned = owner.Get("result").String() == f.token
		if owned {
			refused = browser.Try(func() { store.Call("put", bytes, f.name) })
		}
	})()
	err = await(context.Background(), tx, "complete", "abort")
	return owned, errors.Join(err, refused)
}

// Close ends the use of the save.
func (f *File) Close() {
	if f.db.Truthy() {
		f.db.Call("close")
	}
}
