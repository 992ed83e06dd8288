//go:build e2e

package e2e

import (
	"os"
	"testing"
)

// The server sends this archive to every browser that takes gzip.
func TestArenaIsASmallDownload(t *testing.T) {
	const budget = 7_000_000
	archive, err := os.Stat(built("web/game.wasm.gz"))
	check(t, err)
	t.Logf("%d bytes", archive.Size())
	if archive.Size() > budget {
		t.Errorf("Arena is %d bytes compressed, over its budget of %d", archive.Size(), budget)
	}
}
