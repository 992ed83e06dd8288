// Package page is what a session knows of the browser's page that it runs in: whether
// that shows, and its address, which stands in for a command line.
package page

import (
	"flag"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"
)

// AwayAfter is how long without a frame means that no one sees the game. It outlasts
// a hitch, which must not let go of a held button.
const AwayAfter = 500 * time.Millisecond

// Seen reports whether a player can see a game whose last frame was at that time.
func Seen(lastFrame time.Time) bool { return time.Since(lastFrame) < AwayAfter && !hidden() }

// QueryArguments turns a page's query into a command line.
func QueryArguments(flags *flag.FlagSet, rawQuery string) (args []string) {
	query := parseQuery(rawQuery)
	for _, key := range slices.Sorted(maps.Keys(query)) {
		value := query.Get(key)
		if key == "room" {
			key = "join"
		}
		f := flags.Lookup(key)
		if f == nil {
			continue // such as the tracking keys that chat programs add
		}
		if b, ok := f.Value.(interface{ IsBoolFlag() bool }); ok && b.IsBoolFlag() && value == "" {
			value = "true"
		}
		args = append(args, "-"+key+"="+value)
	}
	return args
}

// parseQuery is url.ParseQuery, but takes a value with a stray percent sign as
// it stands, since people type "link=loss=5%".
func parseQuery(rawQuery string) url.Values {
	query := url.Values{}
	for pair := range strings.SplitSeq(rawQuery, "&") {
		key, value, _ := strings.Cut(pair, "=")
		if plain, err := url.QueryUnescape(value); err == nil {
			value = plain
		}
		if key != "" {
			query.Set(key, value)
		}
	}
	return query
}

// browserOf keeps only the engine and the system of a user agent, which say little about a person.
func browserOf(userAgent string) string {
	var parts []string
	// Each names the ones after it too. Safari's number follows "Version/".
	for _, browser := range [...][2]string{{"Firefox/", "Firefox "}, {"Chrome/", "Chrome "}, {"Version/", "Safari "}} {
		if _, version, found := strings.Cut(userAgent, browser[0]); found {
			major, _, _ := strings.Cut(version, ".")
			parts = append(parts, browser[1]+major)
			break
		}
	}
	for _, system := range [...]string{"Windows", "Android", "iPhone", "iPad", "Mac OS", "CrOS", "Linux"} {
		if strings.Contains(userAgent, system) {
			parts = append(parts, system)
			break
		}
	}
	return strings.Join(parts, " for ")
}
