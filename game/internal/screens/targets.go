package screens

import (
	"bytes"
	"encoding/json"
	"io"
)

// withTargets adds to each status line where a script may click or tap.
type withTargets struct {
	out io.Writer
	app *App
}

// Write takes one whole line, which is a JSON object.
func (w withTargets) Write(line []byte) (int, error) {
	type point [2]int
	targets, density := map[string]point{}, max(w.app.controls.Screen().Density, 0.1)
	for _, target := range w.app.sheet.Targets {
		middle := target.Middle().Mul(1 / density)
		targets[target.Label] = point{int(middle.X), int(middle.Y)}
	}
	more, err := json.Marshal(struct {
		Device  string           `json:"device"`
		Targets map[string]point `json:"targets"`
	}{[...]string{"keyboard", "gamepad", "touch"}[w.app.controls.Device], targets})
	if err != nil {
		return 0, err
	}
	_, err = w.out.Write(bytes.Join([][]byte{bytes.TrimSuffix(line, []byte("}\n")), append(more[1:], '\n')}, []byte(",")))
	return len(line), err
}
