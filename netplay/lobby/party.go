package lobby

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// Party is friends who search a queue together, each from a machine of their own. All give
// the same Party. The search begins once they are all there, and ends with them in one team.
type Party struct {
	// Code is any text that they share and strangers would not guess, of up to 64 bytes.
	Code string
	// Size counts them, from 2 to a team's seats.
	Size int
}

// MarshalText returns the size and the code, as in "2:tigers", or nothing for the zero Party.
func (p Party) MarshalText() ([]byte, error) {
	if p == (Party{}) {
		return nil, nil
	}
	return fmt.Appendf(nil, "%d:%s", p.Size, p.Code), nil
}

// UnmarshalText reads what MarshalText wrote. Letter case, and spaces at the ends, do not matter.
func (p *Party) UnmarshalText(text []byte) error {
	size, code, _ := strings.Cut(string(text), ":")
	party := Party{Code: strings.ToLower(strings.TrimSpace(code))}
	party.Size, _ = strconv.Atoi(strings.TrimSpace(size))
	if len(text) > 0 && party == (Party{}) || wire.Party(party).Check() != nil {
		return fmt.Errorf("%q is not a party: give its size and a code of your own, as in 2:tigers", text)
	}
	*p = party
	return nil
}
