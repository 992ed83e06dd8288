package report

import (
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

// Exit is the error of a command that has said all there is to say, and ends with this status.
type Exit int

func (e Exit) Error() string { return "exit status " + strconv.Itoa(int(e)) }

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Quote makes a text one word for the system's shell.
func Quote(word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case runtime.GOOS == "windows":
		return `"` + word + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
