package lobby

import (
	"fmt"
	"syscall/js"
)

// keepFirst returns a profile's stored text, storing fresh if there is none.
func keepFirst(game, name string, fresh []byte) (text []byte, where string, err error) {
	where = "this browser's local storage"
	defer func() {
		if thrown := recover(); thrown != nil { // as when the player has blocked site data
			err = fmt.Errorf("%v", thrown)
		}
	}()
	// Reflect turns the getter's exception into a panic. A plain Get would end the program.
	storage := js.Global().Get("Reflect").Call("get", js.Global(), "localStorage")
	key := "retick/" + game + "/profile/" + name
	if stored := storage.Call("getItem", key); !stored.IsNull() {
		return []byte(stored.String()), where, nil
	}
	storage.Call("setItem", key, string(fresh))
	return fresh, where, nil
}
