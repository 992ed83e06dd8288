package rtc

import "testing"

func TestOnlyServersOnLoopbackStayThere(t *testing.T) {
	for url, leaves := range map[string]bool{
		"stun:127.0.0.1":                    false,
		"stun:127.0.0.1:3478":               false,
		"turn:127.0.0.1:3478?transport=tcp": false,
		"stun:192.0.2.1:3478":               true,
		"stun:127.0.0.1.example.com":        true,
		"turn:127.0.0.1:80@example.com":     true,
		"http:127.0.0.1":                    true,
		"":                                  true,
	} {
		if got := leavesLoopback(ICEServer{URLs: []string{"stun:127.0.0.1", url}}); got != leaves {
			t.Errorf("%q leaves loopback: %v, want %v", url, got, leaves)
		}
	}
}
