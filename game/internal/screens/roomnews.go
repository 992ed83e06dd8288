package screens

import "github.com/retick/retick/netplay/lobby"

// roomNews finds what a player should be told of in a room's roster. The host that it names is the
// room's, who has powers. A match's host is the engine's affair.
type roomNews struct {
	host, kicked lobby.MemberID
	known        map[lobby.MemberID]lobby.Member // all who have been in the room while this player was
}

func (r *roomNews) follow(roster *lobby.Roster, notices *notices) {
	if r.known == nil {
		r.known = map[lobby.MemberID]lobby.Member{}
	}
	if removed, known := r.known[roster.Kicked]; known && roster.Kicked != r.kicked {
		notices.add(memberName(removed) + " was removed by the host.")
	}
	r.kicked = roster.Kicked
	for _, member := range roster.Members {
		r.known[member.ID] = member
		if !member.Host || member.ID == r.host {
			continue
		}
		if r.host != 0 && member.ID == roster.Self.ID {
			notices.add("You are now the host.")
		} else if r.host != 0 {
			notices.add(memberName(member) + " is now the host.")
		}
		r.host = member.ID
	}
}
