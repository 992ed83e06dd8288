package record

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/retick/retick/netplay/world"
)

func TestAReportNeverCountsTwiceHoweverLateItsRepeat(t *testing.T) {
	for _, gap := range []time.Duration{time.Second, time.Hour} {
		story, reports := new(Story), []Report{}
		for i := range int64(keptRuns + 100) {
			r := Report{Run: fmt.Sprint(i), Stamp: Stamp{1, (i + 1) * gap.Milliseconds()}, Share: world.Story{1, -1}}
			reports = append(reports, r)
			if !story.Count(r) {
				t.Fatalf("report %d was left out", i)
			}
		}
		story, err := Decode[Story](Encode(story))
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range reports {
			story.Count(r)
		}
		if story.Totals != (world.Story{int64(len(reports))}) || len(story.Runs) > keptRuns || story.Forgotten == 0 {
			t.Errorf("%d reports %v apart made %v, and %d runs are kept", len(reports), gap, story.Totals, len(story.Runs))
		}
	}
}

func TestAStoryOfTheFirstReleaseOpensWhole(t *testing.T) {
	const stored = `{"seed":"18446744073709551615","totals":[2345,6,0,0,0,0,0,0],"runs":{"A":{"number":7,"made":1700000000000}},"forgotten":5}`
	var story Story
	if err := json.Unmarshal([]byte(stored), &story); err != nil {
		t.Fatal(err)
	}
	if again, _ := json.Marshal(story); string(again) != stored {
		t.Errorf("it is written back as %s", again)
	}
}
