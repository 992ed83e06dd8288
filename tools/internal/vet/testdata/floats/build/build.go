package build

import (
	"github.com/retick/retick/sim"
	"github.com/retick/retick/tools/internal/vet/testdata/floats"
)

var (
	Lenient = sim.Game[floats.Ball, bool, bool]{Rules: floats.Lenient{}, AllowFloats: true}
	Strict  = sim.Game[floats.Count, bool, bool]{Rules: floats.Strict{}}
)
