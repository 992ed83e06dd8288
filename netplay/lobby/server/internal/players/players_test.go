package players

import "testing"

// Ratings and heroes are stored under these keys, so they must never change.
func TestKeysArePinned(t *testing.T) {
	guest, account := guestKey("pong", "token"), link{}.key("pong", "42")
	if guest != "30d2c219f3f11df0ac2a2ce672fff20393db1c01" || account != "12a69ccc88327627fb3c88887d1965e2dcea9f5f" {
		t.Error(guest, account)
	}
}
