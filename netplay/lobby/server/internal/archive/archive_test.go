package archive

import (
	"bytes"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/kvstore"
	"github.com/retick/retick/netplay/lobby/server/internal/records"
)

func TestTheOldestGoFirstAndLeaveNoPiece(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx := t.Context()
		db := records.New(ctx, kvstore.NewMemory(), slog.New(slog.DiscardHandler), func() {})
		limits := Limits{Age: 24 * time.Hour, Bytes: 3 << 20}
		a, _ := Open[string](ctx, db, "things", limits)
		other, _ := Open[string](ctx, db, "things", limits)
		file := bytes.Repeat([]byte("0123456"), 200_000) // three pieces
		kept := func(want string) {
			t.Helper()
			synctest.Wait()
			got := ""
			for _, id := range []string{"A", "B", "C"} {
				read, _ := other.Read(ctx, id)
				first, _ := db.Get(ctx, a.files, a.pieceKey(id, 0))
				last, _ := db.Get(ctx, a.files, a.pieceKey(id, len(file)))
				if bytes.Equal(read, file) {
					got += id
				} else if first != nil || last != nil {
					t.Errorf("%s has left a piece", id)
				}
			}
			if got != want {
				t.Errorf("it has %q, want %q", got, want)
			}
		}
		for _, id := range []string{"A", "B", "C"} {
			if err := a.Put(ctx, id, file, func(*Item[string]) {}); err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Hour)
		}
		kept("BC")
		time.Sleep(22*time.Hour + time.Second)
		if err := other.Expire(ctx); err != nil {
			t.Fatal(err)
		}
		kept("C")
	})
}
