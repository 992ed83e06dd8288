package page

import "testing"

func TestABrowserIsNamedByItsEngineAndSystem(t *testing.T) {
	for userAgent, want := range map[string]string{
		"Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:140.0) Gecko/20100101 Firefox/140.0":                         "Firefox 140 for Windows",
		"Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/138.0.0.0 Safari/537.36": "Chrome 138 for Android",
		"Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 Version/18.5 Safari/604.1":    "Safari 18 for iPhone",
		"Node.js/22": "",
	} {
		if got := browserOf(userAgent); got != want {
			t.Errorf("%q gave %q", userAgent, got)
		}
	}
}
