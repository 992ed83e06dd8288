package screens

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retick/retick/netplay/lobby"
)

// outcomes words each way that a ranked match ends: beside a name, and to its player.
var outcomes = map[lobby.Outcome]struct{ tag, own string }{
	lobby.Won:       {"Won", "You won."},
	lobby.Lost:      {"Lost", "You lost."},
	lobby.Drew:      {"Drew", "A draw."},
	lobby.Forfeited: {"Forfeited", "You forfeited, which counts as a loss."},
}

func resultOf(roster *lobby.Roster, member lobby.MemberID) (lobby.Result, bool) {
	if i := slices.IndexFunc(roster.Results, func(r lobby.Result) bool { return r.Member == member }); i >= 0 {
		return roster.Results[i], true
	}
	return lobby.Result{}, false
}

// outcomeText is a result in short, as in "Won, 1662 (+162)".
func outcomeText(r lobby.Result) string {
	if words, rated := outcomes[r.Outcome]; rated {
		return fmt.Sprintf("%s, %d (%+d)", words.tag, r.Rating, r.Change)
	}
	return "Unrated"
}

// ratingText tells the player what has come of a ranked match.
func ratingText(roster *lobby.Roster) string {
	if roster.Results == nil {
		return "Checking the result…"
	}
	var text string
	for _, r := range roster.Results {
		if r.Outcome == lobby.Forfeited && r.Member != roster.Self.ID {
			text += cmp.Or(r.Name, "A player") + " forfeited. "
		}
	}
	own, played := resultOf(roster, roster.Self.ID)
	if words, rated := outcomes[own.Outcome]; rated {
		return fmt.Sprintf("%s%s Your rating is now %d (%+d).", text, words.own, own.Rating, own.Change)
	} else if played {
		return text + "The match is unrated for you, so your rating stays as it was."
	}
	return text + "The result is in."
}
