package wire

import "strings"

// A room's code is CodeLength characters of CodeAlphabet. The alphabet has
// none of 0, O, Q, 1, I and L, and one each of B/8, G/6, S/5, V/U and Z/2.
const (
	CodeAlphabet = "ABCDEFGHJKMNPRSTVWXYZ3479"
	CodeLength   = 4
)

// ValidCode reports whether a server could have drawn code.
func ValidCode(code string) bool {
	return len(code) == CodeLength && strings.Trim(code, CodeAlphabet) == ""
}

// TokenLength is the length of a resume token: the room's code, and then 26
// random characters that hold 130 bits.
const TokenLength = CodeLength + 26
