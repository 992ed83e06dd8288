package screens

import "github.com/retick/retick/game/internal/rules"

// A browser does not host, so nothing leads to these.

type hostRequest struct{ options, passphrase string }

func newHosting(*nav, rules.HeroID) screen { return nil }
func (hostRequest) carryOut(*App)          {}
