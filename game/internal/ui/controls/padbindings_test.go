package controls

import (
	"testing"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/rng"
)

func TestAnyRebindingLeavesEachActionAButtonOfItsOwnAndIsStored(t *testing.T) {
	var b PadBindings
	random := rng.New(1)
	for range 500 {
		action, button := random.IntN(len(Actions)), PadButtons(1)<<random.IntN(padButtonCount)
		if button&bindable == 0 {
			continue
		}
		b.Bind(action, button)
		read, err := ParsePadBindings(b.Stored()) // which refuses a button that is shared
		if err != nil || b.buttons(button) != Actions[action].Button || b.buttons(stickLeft) != rules.Left {
			t.Fatalf("after giving %s to %s there is %v: %v", button.Name(), Actions[action].Name, b.Stored(), err)
		}
		for i := range Actions {
			if read.Of(i) != b.Of(i) {
				t.Fatalf("%v reads back as %v", b.Stored(), read.Stored())
			}
		}
	}
}

func TestPadBindingsAsPeopleWriteThem(t *testing.T) {
	b, err := ParsePadBindings(map[string]string{" Light": "a, up", "jump": "x", "dodge": ""})
	if err != nil || b.buttons(PadA|PadUp) != rules.Light || b.buttons(PadX) != rules.Jump || b.buttons(PadLT) != rules.Dodge {
		t.Errorf("got %v, %v", b.Stored(), err)
	}
	for _, bad := range []map[string]string{{"fly": "A"}, {"jump": "Start"}, {"jump": "X"}} {
		if b, err := ParsePadBindings(bad); err == nil || b != (PadBindings{}) {
			t.Errorf("%v gave %v", bad, b.Stored())
		}
	}
}
