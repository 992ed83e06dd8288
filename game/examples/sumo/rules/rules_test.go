package rules

import (
	"testing"

	"github.com/retick/retick/netplay/netplaytest"
	"github.com/retick/retick/rollback/rollbacktest"
	"github.com/retick/retick/sim"
)

func TestRollback(t *testing.T) { rollbacktest.Test(t, Game, sim.Setup{Seats: 2}) }
func TestNetplay(t *testing.T)  { netplaytest.Test(t, Game, sim.Setup{Seats: 2}) }
