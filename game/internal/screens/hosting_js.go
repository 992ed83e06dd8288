package screens

import "github.com/retick/retick/game/internal/rules"

// A browser does not host, so nothing leads to these.

type hostRequest struct{}

func newHosting(*nav, rules.HeroID) screen { return nil }
func (hostRequest) carryOut(*App)          {}
