package game_test

import (
	"fmt"

	"github.com/retick/retick/game"
)

func ExampleParseMode() {
	mode, err := game.ParseMode("PP_PP")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(mode.Name, mode.Seats, game.New().Check(mode.Setup(1)))
	// Output: pp_pp 4 <nil>
}
