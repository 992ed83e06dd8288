package main

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/retick/retick/tools/internal/report"
)

func TestCompletionFollowsTheCommands(t *testing.T) {
	for line, want := range map[string]string{
		"compl":                       "words completion",
		"serve --loopback --tls":      "words --tls-cert --tls-key",
		"netplay-test --loopb":        "words",
		"netplay-test --mode pp":      "words pp_cc pp_pp",
		"bot --name serve --create=r": "words raid",
		"netplay-test --transport ":   "words sim webrtc",
		"bot --queue 1":               "words 1v1",
		"serve --listen ":             "words",
		"serve --tls-key ":            "files",
		"web -o ":                     "folders",
		"web --title a,b ./":          "folders",
		"web . --ti":                  "words --title",
		"nothing ver":                 "words",
		"completion z":                "words zsh",
		"serve --nothing=":            "words",
	} {
		var out bytes.Buffer
		run(t.Context(), strings.Split("complete-words -- "+line, " "), &report.Console{Out: &out, Err: &out})
		if got := strings.Fields(regexp.MustCompile("\t.*").ReplaceAllString(out.String(), "")); strings.Join(got, " ") != want {
			t.Errorf("%q is completed by %q, want %q", line, got, want)
		}
	}
}

func TestBashCompletesAValueAfterItsEqualsSign(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip(err)
	}
	_, script, _ := retick(t, "completion /bin/BASH")
	script += `COMP_WORDS=(retick netplay-test --fault drop : 1@9 --mode = du) COMP_CWORD=8; _retick "$0" du; echo "${COMPREPLY[*]}"`
	bash := exec.Command("bash", "-c", script, os.Args[0])
	bash.Env = append(os.Environ(), asCommand+"=1")
	if out, err := bash.CombinedOutput(); string(out) != "duel\n" {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestVersionIsAFlagToo(t *testing.T) {
	t.Setenv("RETICK_VERSION", "v1.2.3") // as an install script might
	_, command, _ := retick(t, "version --json")
	if _, flag, errs := retick(t, "--version --json"); flag != command || !strings.Contains(flag, `"arena":"`) {
		t.Errorf("the command gives %s and the flag %s%s", command, flag, errs)
	}
}
