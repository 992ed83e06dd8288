// Package russian has all that the engine says to a player, in Russian. It is model-translated, and
// no native speaker has checked it.
//
// Its keys are the list of what there is to translate: copy it to start another language. Only
// a game that imports it links it.
package russian

import "github.com/retick/retick/netplay/words"

// Language goes in an ebitenrun.Style, or to a session View's MessageIn.
var Language = &words.Table{Phrases: phrases, Errors: errorTexts, Form: form}

// form tells 1 and 21 игрок from 2 and 24 игрока, and both from 5 and 11 игроков.
func form(n int) int {
	switch ones, teen := n%10, n%100/10 == 1; {
	case ones == 1 && !teen:
		return 0
	case ones >= 2 && ones <= 4 && !teen:
		return 1
	}
	return 2
}
