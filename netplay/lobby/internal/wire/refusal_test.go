package wire

import "testing"

func TestAClientIsToldHowVersionsDiffer(t *testing.T) {
	for versions, want := range map[[2]string]Refusal{
		{"1-ab", "1-ab~12"}: WrongFloats, {"1-ab~34", "1-ab~12"}: WrongFloats, {"1-cd", "1-ab~12"}: WrongVersion,
		{"10-ab", "9-ab~12"}: Outdated, {"", "1-ab"}: OtherOutdated,
	} {
		if got := Mismatch(versions[0], versions[1]); got != want {
			t.Errorf("%q gave %s", versions, got)
		}
	}
}
