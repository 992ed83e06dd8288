package screens

import (
	"slices"
	"time"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/sound"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/lobby"
)

const (
	keptRemarks = 100
	emoteTime   = 3 * time.Second
	remarkTime  = 8 * time.Second // over a match
)

// chat is what has been said in a room or the world, and the box in which to say more. The
// box is no screen, so it stays open while a match begins or ends beneath it.
//
// Invariant: it keeps the last keptRemarks, muted or not, so that unmuting brings them back.
type chat struct {
	nav   *nav
	prefs *prefs // for mute
	say   func(text string) error
	emote func(draw.Emote) error

	remarks []remark
	heard   int    // the last line's number
	place   string // names the room or the line, once that is known
	unkept  bool   // the tab's copy is out of date

	shown []remark // scratch
	feed  memo[feedKey, []chatRow]

	open  bool
	field ui.Field
	focus int     // a button of the box, or onField
	back  int     // how many of the latest remarks the box has scrolled past
	spare float32 // scrolling that has yet to make one
}

// The box's buttons are the emotes, and then these.
const (
	onField     = -1
	muteButton  = int(draw.Emotes)
	closeButton = muteButton + 1
	chatButtons = closeButton + 1
)

type remark struct {
	from  lobby.Member
	own   bool
	team  int // as of when it was said, or -1
	text  string
	emote draw.Emote
	at    time.Time
}

func (c *chat) add(r remark) {
	if !r.own && !c.prefs.mute {
		c.nav.play(sound.MenuMove)
	}
	if c.back > 0 && (r.own || !c.prefs.mute) {
		c.back++ // so that what is being read stays put
	}
	c.remarks, c.unkept = append(c.remarks[max(len(c.remarks)+1-keptRemarks, 0):], r), true
}

// recent returns the remarks that the player wants to see, oldest first. An age
// of 0 has no limit. They are good until the next call.
func (c *chat) recent(age time.Duration) []remark {
	shown := c.shown[:0]
	for _, r := range c.remarks {
		if (r.own || !c.prefs.mute) && (age == 0 || time.Since(r.at) < age) {
			shown = append(shown, r)
		}
	}
	c.shown = shown
	return shown
}

// typing reports whether the box has the devices. It is false for no chat.
func (c *chat) typing() bool { return c != nil && c.open }

// item opens the box from a menu. With closesMenu, that menu makes way for the fight.
func (c *chat) item(device ui.Device, closesMenu bool) ui.Item {
	hints := [...]string{
		ui.Keyboard: "T opens it at any time, and 1 to 6 are emotes.",
		ui.Gamepad:  "A press on the right stick opens it at any time.",
		ui.Touch:    "Write a line, or send an emote.",
	}
	return ui.Item{Label: "Chat", Hint: hints[device], Press: func() {
		if closesMenu {
			c.nav.back()
		}
		c.begin(device)
	}}
}

// begin starts where the device is quickest: a keyboard types, and the others
// pick an emote.
func (c *chat) begin(device ui.Device) {
	c.field.Placeholder, c.field.Limit = "Say something", lobby.MaxChatLength
	c.open, c.focus, c.back = true, onField, 0
	if device != ui.Keyboard {
		c.focus = 0
	}
}

// update takes the input that is for the chat, and leaves the screen the rest.
func (c *chat) update(in *ui.Input, now situation) {
	switch {
	case c.open:
		c.work(in, layOutChat(now.showsFight))
	case !now.mayTalk:
		return
	case in.Has(ui.Talk) || now.fighting && in.Has(ui.Accept):
		c.begin(in.Device)
	case in.Digit > 0 && in.Digit <= int(draw.Emotes):
		c.nav.notices.tell(c.emote(draw.Emote(in.Digit)))
		return
	default:
		return
	}
	in.Consume()
}

func (c *chat) work(in *ui.Input, l chatLayout) {
	if in.Typed != "" || in.Pasted != "" {
		c.focus = onField
	}
	if c.focus == onField {
		c.field.Edit(in)
	}
	before, press := c.focus, in.Has(ui.Accept)
	if in.Scroll != 0 {
		c.spare -= in.Scroll / in.Scale / ui.LineHeight(chatStyle)
		c.scroll(int(c.spare))
		c.spare -= float32(int(c.spare))
	}
	switch {
	case in.Has(ui.Back) || in.Has(ui.Talk) && in.Device == ui.Gamepad:
		c.open = false
		return
	case in.Has(ui.Up) && c.focus == onField:
		c.scroll(1)
	case in.Has(ui.Down) && c.focus == onField && c.back > 0:
		c.scroll(-1)
	case in.Has(ui.Down) && c.focus == onField:
		c.focus = 0
	case in.Has(ui.Up | ui.Down):
		c.focus = onField
	case in.Has(ui.Left) && c.focus != onField:
		c.focus = turn(c.focus, -1, chatButtons)
	case in.Has(ui.Right) && c.focus != onField:
		c.focus = turn(c.focus, 1, chatButtons)
	case l.field.clicked(in):
		c.focus = onField
	case l.send.clicked(in):
		c.focus, press = onField, true
	case in.Has(ui.Click):
		if i := slices.IndexFunc(l.buttons[:], func(r area) bool { return r.clicked(in) }); i >= 0 {
			c.focus, press = i, true
		}
	}
	if press {
		c.nav.play(sound.MenuSelect)
		c.press()
	} else if c.focus != before {
		c.nav.play(sound.MenuMove)
	}
}

// scroll goes back by so many remarks, as far as the first.
func (c *chat) scroll(by int) { c.back = max(min(c.back+by, len(c.recent(0))-1), 0) }

// press closes the box once something is sent. A line that cannot go yet stays.
func (c *chat) press() {
	var err error
	switch c.focus {
	case onField:
		if err = c.say(c.field.Text); err == nil {
			c.field.Text = ""
		}
	case muteButton:
		c.prefs.toggleMute()
		return
	case closeButton:
	default:
		err = c.emote(draw.Emote(c.focus + 1))
	}
	c.nav.notices.tell(err)
	c.open, c.back = err != nil, 0
}

// chatLayout is where the parts of the chat's box are.
type chatLayout struct {
	box, log, field, send area
	buttons               [chatButtons]area
}

// layOutChat keeps the box small and high over a fight, so that the fighters show.
func layOutChat(overFight bool) chatLayout {
	top, log := float32(150), float32(202)
	if overFight {
		top, log = 110, 78
	}
	box := areaAt(90, top, 780, log+148)
	l := chatLayout{
		box: box, log: area{box.at(14, 8), paint.V(752, log-6)},
		field: area{box.at(10, log+10), paint.V(663, 54)}, send: area{box.at(679, log+10), paint.V(91, 54)},
	}
	for i := range l.buttons {
		l.buttons[i] = area{box.at(10+95.6*float32(i), log+72), paint.V(90.6, 66)}
	}
	return l
}
