package screens

import "github.com/retick/retick/netplay/worldsession"

// network does nothing in a browser, which can neither listen nor broadcast.
type network struct{}

func (*network) temporary(string) bool              { return false }
func (*network) advertise(*view, string)            {}
func (*network) advertiseWorld([]worldsession.Room) {}

func openNearby(*nav, *network, *prefs) {}
