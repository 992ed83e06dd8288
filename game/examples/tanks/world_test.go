package main

import (
	"testing"

	"github.com/retick/retick/rollback/rollbacktest"
	"github.com/retick/retick/sim"
)

func TestRollback(t *testing.T) { rollbacktest.Test(t, game, sim.Setup{Seats: 2}) }
