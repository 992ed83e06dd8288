package replay

import (
	"cmp"
	"encoding/json"

	"github.com/retick/retick/sim"
)

// Outline is what a desync report says of itself.
type Outline struct {
	Game     string
	Seed     uint64
	Frame    sim.Frame
	OneSided bool
	Machines []Machine
}

// OutlineOf checks that a file is a whole desync report. Unlike [Read] it unpacks and compares no
// state, which can take far more memory than the file does. So a server can call it on what anyone sends.
func OutlineOf(file []byte) (o Outline, _ error) {
	var scratch Replay
	found := false
	damage, err := walk(file, func(kind byte, body []byte) error {
		if (kind == kindHeader) != (o.Game == "") {
			return errMalformed
		}
		switch kind {
		case kindHeader:
			var h struct {
				Game string `json:"game"`
				Seed uint64 `json:"seed,string"`
			}
			text, err := inflate(body, maxHeader)
			if err != nil || json.Unmarshal(text, &h) != nil || h.Game == "" || len(h.Game) > sim.MaxNameSize {
				return errMalformed
			}
			o.Game, o.Seed = h.Game, h.Seed
		case kindMachines:
			return scratch.takeMachines(body)
		case kindDesync, kindMismatch:
			s := scanner{rest: body}
			o.Frame, o.OneSided, o.Machines = s.frame(), kind == kindMismatch, scratch.machines
			found = !s.bad
		}
		return nil
	})
	if err == nil && damage == nil && !found {
		err = errNoReport
	}
	return o, cmp.Or(err, damage)
}
