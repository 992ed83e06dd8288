package screens

import (
	"encoding/json"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/netplay/lobby"
)

// keptChat is the latest place's chat, as the tab has it for a reload. No server stores chat.
type keptChat struct {
	Place   string
	Remarks []keptRemark
}

type keptRemark struct {
	From  lobby.Member
	Text  string
	Own   bool
	Team  int
	Emote draw.Emote
}

// resume names the place, and takes back what was said there before a reload. Only its first call counts.
func (c *chat) resume(tab *tabStorage, place string) {
	if c.place != "" {
		return
	}
	c.place = place
	var kept keptChat
	if json.Unmarshal([]byte(tab.get()), &kept) != nil || kept.Place != place {
		return
	}
	var earlier []remark
	for _, r := range kept.Remarks[max(len(kept.Remarks)-keptRemarks, 0):] {
		earlier = append(earlier, remark{from: r.From, own: r.Own, team: r.Team, text: r.Text, emote: r.Emote})
	}
	c.remarks = append(earlier, c.remarks...)
}

func (c *chat) keep(tab *tabStorage) {
	if !c.unkept || c.place == "" {
		return
	}
	kept := keptChat{Place: c.place}
	for _, r := range c.remarks {
		kept.Remarks = append(kept.Remarks, keptRemark{r.from, r.text, r.own, r.team, r.emote})
	}
	text, _ := json.Marshal(kept) // plain fields cannot fail
	tab.set(string(text))
	c.unkept = false
}
