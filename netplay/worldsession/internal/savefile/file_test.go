//go:build !js

package savefile

import (
	"errors"
	"os"
	"strings"
	"testing"
	"testing/synctest"
)

func TestASaveHasOneOwnerAndOutlastsAFailedWrite(t *testing.T) {
	for _, key := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(key, t.TempDir())
	}
	synctest.Test(t, func(t *testing.T) {
		f, data, err := Open(t.Context(), "toy", "hero", 5)
		if err != nil || data != nil {
			t.Fatalf("a new save gives %q, %v", data, err)
		}
		if _, _, err := Open(t.Context(), "toy", "hero", 5); !errors.Is(err, ErrInUse) {
			t.Errorf("a second owner gets %v", err)
		}
		if err := errors.Join(f.Write([]byte("first")), os.Mkdir(f.Where()+".new", 0o700)); err != nil {
			t.Fatal(err)
		}
		if err := f.Write([]byte("next")); err == nil {
			t.Error("a write that was blocked gave no error")
		}
		f.Close()
		if _, _, err := Open(t.Context(), "toy", "hero", 4); err == nil || !strings.Contains(err.Error(), "over 4 bytes") {
			t.Errorf("one over its limit gives %v", err)
		}
		f, data, err = Open(t.Context(), "toy", "hero", 5)
		if err != nil || string(data) != "first" {
			t.Fatalf("it is now %q, %v", data, err)
		}
		f.Close()
	})
}
