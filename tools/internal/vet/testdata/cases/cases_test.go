package cases

import (
	"time"

	"github.com/retick/retick/sim"
)

func helper() { time.Now() }

func reached() { time.Now() } // want clock: cases.double.Step

type double struct{}

func (double) Step(*int32, *sim.Tick[bool, bool]) { reached() }
