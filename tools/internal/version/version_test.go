package version

import (
	"runtime/debug"
	"strings"
	"testing"
)

func TestSaysWhatTheBuildRecorded(t *testing.T) {
	for want, build := range map[string]*debug.BuildInfo{
		"retick (devel)\ngo": nil,
		"retick v1.2.3\ngo":  {Main: debug.Module{Version: "v1.2.3"}},
		"retick (devel)\nrevision abc, modified\ngo": {Settings: []debug.BuildSetting{
			{Key: "vcs.revision", Value: "abc"}, {Key: "vcs.modified", Value: "true"},
		}},
	} {
		if got := describe(build).String(); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want it to start with %q", got, want)
		}
	}
}
