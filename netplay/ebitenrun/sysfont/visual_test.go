package sysfont

import "testing"

func TestVisual(t *testing.T) {
	for line, want := range map[string]string{
		"Zoë 漢字":          "Zoë 漢字",
		"سلام":            "\ufee1\ufefc\ufeb3", // with lam and alef as one
		"مَرْحَبًا":       "\ufe8e\ufe92\ufea3\ufeae\ufee3",
		"پیک":             "\ufb8f\ufbff\ufb58", // Persian
		"Bo: אב גד!":      "Bo: דג בא!",
		"אב 12.5 (Bo) ג?": "?ג (Bo) 12.5 בא",
		"אב left.":        "בא left.",
		"אב 2":            "2 בא",
	} {
		if got := Visual(line); got != want {
			t.Errorf("%q gave %+q, want %+q", line, got, want)
		}
	}
}
