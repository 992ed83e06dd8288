package screens

import "github.com/retick/retick/game/internal/ui"

// network does nothing in a browser, which can neither listen nor broadcast.
type network struct{}

func (*network) fleeting(string) bool     { return false }
func (*network) advertise(*match, string) {}

func (*App) nearbyItems() []ui.Item { return nil }
