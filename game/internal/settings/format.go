package settings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/retick/retick/netplay/lobby"
)

const (
	// version must rise when a field changes its meaning. A new field needs no rise.
	version = 1
	maxSize = 64 << 10 // bytes
)

func encode(s Settings) ([]byte, error) {
	data, err := json.MarshalIndent(struct {
		Version int `json:"version"`
		Settings
	}{version, s}, "", "\t")
	return append(data, '\n'), err
}

// decode reads settings as Arena writes them, or as a person does in an editor.
// Any error but ErrNewer says what is wrong with them.
func decode(data []byte) (Settings, error) {
	if len(data) > maxSize {
		return Defaults(), fmt.Errorf("over %d KB", maxSize>>10)
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) {
		return Defaults(), errors.New("not UTF-8 text")
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return Defaults(), nil
	}

	// The version is read alone, since a later one may give any field another type.
	header := struct{ Version any }{version}
	if err := json.Unmarshal(data, &header); err != nil {
		return Defaults(), explain(data, err)
	}
	if n, err := strconv.Atoi(fmt.Sprint(header.Version)); err != nil || n < 1 {
		return Defaults(), errors.New(`"version" is not a whole number from 1`)
	} else if n > version {
		return Defaults(), ErrNewer
	}
	var fields struct {
		Name, Server, Hero   string
		Delay, Volume, Shake any // text or a number
		Mute, Direct         any
		Keys, Pad            Keys
		Recovery             map[string]Recovery
	}
	if err := json.Unmarshal(data, &fields); err != nil {
		return Defaults(), explain(data, err)
	}

	s := Defaults()
	s.Name, s.Server, s.Keys = strings.TrimSpace(fields.Name), strings.TrimSpace(fields.Server), fields.Keys
	s.Hero, s.Pad, s.Recovery = strings.TrimSpace(fields.Hero), fields.Pad, fields.Recovery
	if _, err := lobby.ParseServer(s.Server); err != nil && s.Server != "" {
		return Defaults(), errors.New(`"server" is not an address`)
	}
	if fields.Delay != nil && fields.Delay != "" {
		if err := s.Delay.UnmarshalText(fmt.Append(nil, fields.Delay)); err != nil {
			return Defaults(), errors.New(`"delay" is neither auto nor a number of ticks in range`)
		}
	}
	if err := cmp.Or(readSwitch(&s.Mute, "mute", fields.Mute), readSwitch(&s.Direct, "direct", fields.Direct)); err != nil {
		return Defaults(), err
	}
	if err := cmp.Or(s.Volume.read("volume", fields.Volume), s.Shake.read("shake", fields.Shake)); err != nil {
		return Defaults(), err
	}
	return s, nil
}

// readSwitch takes true or false, which may be quoted. A blank leaves it as it is.
func readSwitch(on *bool, name string, value any) (err error) {
	if value == nil || value == "" {
		return nil
	}
	if *on, err = strconv.ParseBool(strings.TrimSpace(fmt.Sprint(value))); err != nil {
		return fmt.Errorf("%q is neither true nor false", name)
	}
	return nil
}

// read takes a number, which may be quoted and have a percent sign. A blank
// leaves p as it is.
func (p *Percent) read(name string, value any) error {
	if value == nil || value == "" {
		return nil
	}
	n, err := strconv.Atoi(strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(fmt.Sprint(value)), "%")))
	if err != nil || n < 0 || n > 100 {
		return fmt.Errorf("%q is not a whole number from 0 to 100", name)
	}
	*p = Percent(n)
	return nil
}

// explain turns an error of package json into a line to look at.
func explain(data []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:max(offset-1, 0)], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not JSON", line(syntax.Offset))
	}
	if kind, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d has an unexpected %s", line(kind.Offset), kind.Value)
	}
	return err
}
