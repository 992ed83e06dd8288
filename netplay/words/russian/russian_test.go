//go:build !js

package russian

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

func Example() {
	for _, n := range []int{1, 3, 11, 21} {
		fmt.Println(Language.Plural("Waiting for %d more player", "Waiting for %d more players", n))
	}
	fmt.Println(Language.Translate("you are banned from this server: speed hack"))
	// Output:
	// Нужен ещё 1 игрок
	// Нужны ещё 3 игрока
	// Нужно ещё 11 игроков
	// Нужен ещё 21 игрок
	// вы заблокированы на этом сервере: speed hack
}

func TestEveryTranslationFitsItsArguments(t *testing.T) {
	if err := Language.Check(); err != nil {
		t.Error(err)
	}
}

// Errors are found by their text, so one key might take what another has printed.
func TestEachErrorGetsItsOwnTranslation(t *testing.T) {
	for key, translation := range errorTexts {
		forms := strings.Split(translation, "|")
		want, argument := forms[len(forms)-1], 0
		text := verb.ReplaceAllStringFunc(key, func(verb string) string {
			argument++
			printed, translated := strconv.Itoa(100*argument), strconv.Itoa(100*argument)
			if verb == "%w" {
				printed, translated = "the room is closed", errorTexts["the room is closed"]
			}
			want = strings.ReplaceAll(want, fmt.Sprintf("{%d}", argument), translated)
			return printed
		})
		if got := Language.Translate(strings.ReplaceAll(text, "%%", "%")); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestErrorsAsTheEnginePutsThemTogether(t *testing.T) {
	for text, want := range map[string]string{
		"cannot reach the server at http://a:1: check the address and your connection": "нет связи с сервером http://a:1: проверьте адрес и подключение",
		"cannot reach the server, because the browser blocks it: a page on HTTPS cannot use a server on plain HTTP. Name a server that has HTTPS, " +
			"or open the server's own page at http://a": "нет связи с сервером, потому что его блокирует браузер: страница на HTTPS не может работать " +
			"с сервером на HTTP. Укажите сервер с HTTPS или откройте страницу самого сервера: http://a",
		"turned a machine away: the other side runs a different game: its rules are revision 2 and ours are 3; both need the same version": "устройство " +
			"не допущено: у другой стороны другая игра: редакция правил там 2, а у вас 3; нужна одинаковая версия",
		"repaired a desync at frame 9; X was 1, not 2; Y was 3, not 4": "исправлена рассинхронизация на кадре 9; X было 1, а не 2; Y было 3, а не 4",
		"The replay has ended. It differs from the match that was played: at frame 7 the game panicked: oops. " +
			"It plays up to the damage: the file is damaged after byte 80.": "Повтор закончился. Он отличается от сыгранного матча: на кадре 7 сбой в игре: oops. " +
			"Он идёт до места повреждения: файл повреждён после байта 80.",
	} {
		if got := Language.Translate(text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestOnlyAGameThatImportsItLinksIt(t *testing.T) {
	list := exec.Command("go", "list", "-deps", "./netplay/ebitenrun", "./game/examples/sumo", "./game/cmd/arena")
	list.Dir = root
	out, err := list.Output()
	if deps := string(out); err != nil || !strings.Contains(deps, "netplay/words\n") || strings.Contains(deps, "words/russian") {
		t.Errorf("go list gave %v and:\n%s", err, deps)
	}
}
