package phone_test

import (
	"fmt"

	"github.com/retick/retick/game/examples/sumo/phone"
)

// An app's Java or Swift calls Start, and gets any error as an exception. This one names no server.
func ExampleStart() {
	fmt.Println(phone.Start("", "/data/user/0/com.example.sumo/files", "ru-RU"))
	// Output: App.Launch.Server is empty: a phone has no server of its own, so give the address of yours
}
