package server

import "github.com/retick/retick/netplay/world"

// Line is an overview of one running line of a world.
type Line struct {
	World  string `json:"world"`
	Number int    `json:"number"`
	world.Overview
}

// Lines returns those that this node runs, for an operator. It shows what players must not see.
func (s *Server) Lines() (lines []Line) {
	if s.worlds != nil {
		s.worlds.Overviews(func(name string, number int, o world.Overview) { lines = append(lines, Line{name, number, o}) })
	}
	return lines
}
