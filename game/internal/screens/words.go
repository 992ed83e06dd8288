package screens

import (
	"cmp"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/sim"
)

// sentence gives an error a capital and a full stop.
func sentence(err error) string {
	if err == nil {
		return ""
	}
	return capital(err.Error()) + "."
}

func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

const droppedText = "The others lost your connection. Rejoining…"

// eventText returns what a player is told of an event, or "" for nothing.
func eventText(event netplay.Event, p *players) string {
	who, own := p.names(event.Seats), event.Seats&p.Local != 0
	switch event.Kind {
	case netplay.Left:
		if !own && event.Frame > 0 {
			return who + " left. AI takes over."
		}
	case netplay.Joined:
		if own {
			return "You are in control."
		}
		return who + " joined the match."
	case netplay.Dropped:
		return droppedText
	case netplay.Resynced:
		return "Your game fell out of step, and has been repaired."
	case netplay.Unstable:
		return "The game keeps falling out of step, so players may see different fights."
	case netplay.Rejected:
		return "Someone with a different version of Arena was turned away."
	}
	return ""
}

// waitText says what the match stands still for, if it does.
func waitText(status netplay.Status, refereed bool, p *players) (title, detail string) {
	switch {
	case status.Benched != 0:
		return capital(status.Benched.String()), "The AI plays for you until it keeps up"
	case status.WaitingFor != 0:
		title, detail = "Waiting for "+p.names(status.WaitingFor), "AI takes over in %d s"
	case status.Phase == netplay.Joining:
		title, detail = "Rejoining the match", "Trying for another %d s"
	case status.Countdown > 0 && refereed:
		title, detail = "Waiting for the server", "Trying for another %d s"
	case status.Countdown > 0:
		title, detail = "Waiting for the players", "Trying for another %d s"
	}
	if status.Countdown <= 0 {
		return title, ""
	}
	return title, fmt.Sprintf(detail, (status.Countdown.Milliseconds()+999)/1000)
}

// botName names a seat that no person has had. It goes by the seat, so every
// machine gives the same name.
func botName(seat sim.Seat, onlyBot bool) string {
	if onlyBot {
		return "Bot"
	}
	return fmt.Sprint("Bot ", seat+1)
}

func mapText(o *rules.Options) string {
	switch {
	case o.Mode.Table().Votes():
		return "By vote"
	case o.FixedMap:
		return o.ChosenMap.Table().Name
	}
	return "Random"
}

func timeText(seconds uint16) string {
	if seconds == 0 {
		return "No time limit"
	}
	return fmt.Sprint(seconds, " s a round")
}

// limitText is timeText for any mode.
func limitText(o *rules.Options) string {
	if o.Mode.Table().Waves {
		return fmt.Sprint("Hold out for ", o.Seconds, " s")
	}
	return timeText(o.Seconds)
}

// listedSeats returns the seats that menus show. The boss of waves comes and goes, so it is not among them.
func listedSeats(mode *rules.Mode) sim.SeatSet {
	if mode.Waves {
		return 1<<mode.Drafters() - 1
	}
	return 1<<mode.Seats - 1
}

// otherLineText tells a player that the open world has put it in another line.
func otherLineText(asked, got int, first bool) string {
	if first {
		return fmt.Sprintf("Line %d could not take you, so this is line %d.", asked, got)
	}
	return fmt.Sprintf("You are now in line %d.", got)
}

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
