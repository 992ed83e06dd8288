package settings

import (
	"bytes"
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
		return Settings{}, fmt.Errorf("over %d KB", maxSize>>10)
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) {
		return Settings{}, errors.New("not UTF-8 text")
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return Settings{}, nil
	}

	// The version is read alone, since a later one may give any field another type.
	header := struct{ Version any }{version}
	if err := json.Unmarshal(data, &header); err != nil {
		return Settings{}, explain(data, err)
	}
	if n, err := strconv.Atoi(fmt.Sprint(header.Version)); err != nil || n < 1 {
		return Settings{}, errors.New(`"version" is not a whole number from 1`)
	} else if n > version {
		return Settings{}, ErrNewer
	}
	var fields struct {
		Name, Server string
		Delay        any // text or a number
	}
	if err := json.Unmarshal(data, &fields); err != nil {
		return Settings{}, explain(data, err)
	}

	s := Settings{Name: strings.TrimSpace(fields.Name), Server: strings.TrimSpace(fields.Server)}
	if _, err := lobby.ParseServer(s.Server); err != nil && s.Server != "" {
		return Settings{}, errors.New(`"server" is not an address`)
	}
	if fields.Delay != nil && fields.Delay != "" {
		if err := s.Delay.UnmarshalText(fmt.Append(nil, fields.Delay)); err != nil {
			return Settings{}, errors.New(`"delay" is neither auto nor a number of ticks in range`)
		}
	}
	return s, nil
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
