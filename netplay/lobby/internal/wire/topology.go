package wire

// Linked reports whether two members of a running match have a link. Players
// form a full mesh, and a spectator hangs on one player.
func Linked(a, b Member) bool {
	return a.ID != b.ID && (a.Seats != 0 && b.Seats != 0 || a.watches(b) || b.watches(a))
}

func (m Member) watches(player Member) bool { return m.Source != nil && *m.Source == player.ID }

// Neighbours returns the members that Self has a link with.
func (r Room) Neighbours() []Member {
	if r.Match == nil {
		return nil
	}
	var neighbours []Member
	for _, m := range r.Members {
		if Linked(r.Members[r.Self], m) {
			neighbours = append(neighbours, m)
		}
	}
	return neighbours
}
