package replay

import (
	"fmt"

	"github.com/retick/retick/sim"
)

// commandFields gives the fields of each kind of command that a replay may hold, by its name.
type commandFields map[string]string

func fieldsOf(kinds []sim.CommandKind) (fields commandFields) {
	for _, kind := range kinds {
		if fields == nil {
			fields = commandFields{}
		}
		fields[kind.Name()] = kind.Fields()
	}
	return fields
}

// readableAs refuses a game that would read the stored commands as other values.
func (f commandFields) readableAs(kinds []sim.CommandKind) error {
	for _, kind := range kinds {
		if stored, has := f[kind.Name()]; has && stored != kind.Fields() {
			return fmt.Errorf("this replay's command %q is %s, and this build's is %s: keep the old kind, and give the new one another name", kind.Name(), stored, kind.Fields())
		}
	}
	return nil
}

// version returns the lowest version of the format that can hold the match. A build that
// knew nothing of commands, or of states whose size varies, must refuse the file.
func (h *Header) version() byte {
	if len(h.commands) == 0 && (h.state.Size() > 0 || h.state.String() == "") {
		return 1
	}
	return 2
}

// nextCommand reads one of the commands that go with the first step of the next run.
func (c *cursor) nextCommand() {
	command, rest, ok := sim.CutCommand(c.rest)
	_, known := c.kinds[command.Name]
	ordered := c.issued == 0 || command.Seat > c.commands[c.issued-1].Seat
	c.bad = c.bad || !ok || !known || !ordered || !c.seats.Has(command.Seat)
	if !c.bad {
		c.commands[c.issued], c.rest = command, rest
		c.issued++
	}
}
