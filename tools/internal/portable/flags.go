package portable

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// compilerFlags are switches for bisecting the compiler's own changes, set to
// (q)uietly say (n)o to every fusion and (y)es to every saturating conversion.
const compilerFlags = "-d=fmahash=qn,converthash=qy"

// ownFlags are those of the user's flags that ours would override, or be overridden by.
type ownFlags struct {
	gcflags []string
	overlay string
}

// goflag matches one word of GOFLAGS, where quotes count only around a whole word.
var goflag = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)

// takeFlags finds ownFlags in GOFLAGS and the arguments, and returns the other arguments.
func takeFlags(goflags string, args []string) (own ownFlags, rest []string, err error) {
	var words []string
	for _, match := range goflag.FindAllStringSubmatch(goflags, -1) {
		words = append(words, match[1]+match[2]+match[3])
	}
	if _, err := own.take(words); err != nil {
		return own, nil, fmt.Errorf("in GOFLAGS, %w", err)
	}
	rest, err = own.take(args)
	return own, rest, err
}

func (o *ownFlags) take(args []string) (rest []string, err error) {
	for i := 0; i < len(args); i++ {
		name, value, joined := cutFlag(args[i])
		if name == "args" || args[i] == "--" {
			return append(rest, args[i:]...), nil
		}
		if name != "gcflags" && name != "overlay" {
			rest = append(rest, args[i])
			continue
		}
		if !joined {
			i++
			if i == len(args) {
				return nil, fmt.Errorf("-%s needs a value", name)
			}
			value = args[i]
		}
		switch others := strings.ReplaceAll(value, compilerFlags, ""); {
		case name == "overlay":
			o.overlay = value
		case strings.Contains(others, "fmahash") || strings.Contains(others, "converthash"):
			return nil, errors.New("-gcflags sets fmahash or converthash, which portable floats must set: leave them out")
		default:
			o.gcflags = append(o.gcflags, value)
		}
	}
	return rest, nil
}

// cutFlag splits -name=value or --name=value. The name is empty if arg is no flag.
func cutFlag(arg string) (name, value string, joined bool) {
	if !strings.HasPrefix(arg, "-") {
		return "", "", false
	}
	return strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
}

// gcflags gives compilerFlags to every package. Go uses only the last -gcflags that
// matches a package, so each of the user's gets them too.
func gcflags(own []string) (flags []string) {
	flags = []string{"-gcflags=all=" + compilerFlags}
	for _, value := range own {
		flags = append(flags, "-gcflags="+value+" "+compilerFlags)
	}
	return flags
}
