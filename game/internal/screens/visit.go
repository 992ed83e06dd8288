package screens

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui/controls"
	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/hosted"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/world"
)

// visit joins a session of the open world to the devices and the scene.
//
// Invariant: once there is a scene, view has a World.
type visit struct {
	switches *world.Switches // the player's, which outlast the visit
	asked    lobby.Visit
	again    request // that begins another like it
	session  *worldSession
	view     *ebitenrun.WorldView[wilds.Hero, wilds.Look]
	scene    *draw.Wilds // nil until the world first shows
	number   int         // of the connection, as the view counts
	began    time.Time   // when the world first showed
	updated  bool        // this connection has had a rate of updates above 0
	leaving  bool

	pad ebitenrun.Pad[rules.Input]
	aim atomic.Uint32 // an Input's AimX and AimY

	orders orders
	title  memo[string, string] // by a room's code

	heard  world.Remark // the latest
	emoted [world.MaxPlayers + 1]time.Time
}

// A line carries only text, so an emote travels as this and its word.
const emoteCommand = "/emote "

type worldSession = ebitenrun.WorldSession[wilds.Hero, wilds.Input, wilds.Look]

func newVisit(again request, asked lobby.Visit, switches *world.Switches, enter func(input func() wilds.Input) *worldSession) *visit {
	v := &visit{asked: asked, again: again, switches: switches}
	v.session = enter(v.input)
	v.session.SetSwitches(*switches)
	v.view = v.session.Update()
	return v
}

// input may run on another goroutine.
func (v *visit) input() wilds.Input {
	aim := v.aim.Load()
	return wilds.Input{Buttons: v.pad.Take(), AimX: int8(aim), AimY: int8(aim >> 8), Order: v.orders.current()}
}

// advance gives the hero the player's buttons, or none under a menu, and brings the view up to now.
func (v *visit) advance(c *controls.Controls, fighting bool) {
	var held, pressed rules.Input
	if fighting && v.view.Stage == ebitenrun.Running {
		held, pressed = c.Buttons(0, 1)
	}
	// The aim goes first, so that no tick has a press without it.
	steered := wilds.Steer(held|pressed, v.view.World)
	v.aim.Store(uint32(uint8(steered.AimX)) | uint32(uint8(steered.AimY))<<8)
	v.pad.Observe(held, pressed)

	v.view = v.session.Update()
	if v.view.World != nil {
		for i, member := range v.view.World.Members { // of a copy
			v.view.World.Members[i].Name = nameOf(member.ID, member.Name)
		}
	}
	if v.scene == nil {
		return
	}
	v.updated = v.updated || v.view.World.Stats.UpdatesPerSecond > 0
	for id, emote := range v.scene.Emotes {
		if emote != draw.NoEmote && time.Since(v.emoted[id]) > emoteTime {
			v.scene.Emotes[id] = draw.NoEmote
		}
	}
}

// stallText says why the world stands still, or is "". The session takes 5 s of silence to
// give a connection up, which is too long to leave unexplained.
func (v *visit) stallText() string {
	if v.view.Stage == ebitenrun.Running && v.updated && v.view.World.Stats.UpdatesPerSecond == 0 {
		if v.view.Hosted {
			return "Waiting for the host"
		}
		return "Waiting for the server"
	}
	return v.view.Message()
}

var nameless = func() (names [world.MaxPlayers + 1]string) {
	for id := range names {
		names[id] = fmt.Sprint("Player ", id)
	}
	return names
}()

// nameOf numbers a player who has given no name.
func nameOf(id world.PlayerID, name string) string {
	return cmp.Or(name, nameless[min(id, world.MaxPlayers)])
}

// connect starts afresh with each connection, since IDs may not outlast one.
func (v *visit) connect(scene *draw.Wilds) {
	if v.scene == nil {
		v.began = time.Now()
	}
	v.scene, v.number, v.asked.Line, v.heard, v.updated = scene, v.view.Visits, v.view.World.Line, world.Remark{}, false
	switch v.again.(type) {
	case worldRequest:
		v.again = worldRequest(v.asked)
	case zoneRequest:
		v.again = zoneRequest(v.asked)
	}
	v.orders.reset(&v.view.World.Hero)
}

// unheard returns what has been said since the last call.
func (v *visit) unheard() []world.Remark {
	all := v.view.World.Chat
	fresh := all[slices.Index(all, v.heard)+1:]
	if len(fresh) > 0 {
		v.heard = fresh[len(fresh)-1]
	}
	return fresh
}

// hear turns what a player has said into a remark, and shows an emote over the hero.
func (v *visit) hear(said world.Remark, mute bool) remark {
	r := remark{from: lobby.Member{Name: nameOf(said.From, said.Name)}, own: said.From == v.view.World.Self, text: said.Text, at: time.Now()}
	if word, ok := strings.CutPrefix(said.Text, emoteCommand); ok && draw.EmoteOf(word) != draw.NoEmote {
		r.emote = draw.EmoteOf(word)
		r.text = r.emote.Label()
	}
	if int(said.From) < len(v.emoted) && r.emote != draw.NoEmote && (r.own || !mute) {
		v.scene.Emotes[said.From], v.emoted[said.From] = r.emote, r.at
	}
	return r
}

// places returns the most players of the world.
func (v *visit) places() int {
	if v.view.Hosted {
		return hosted.MaxPlayers
	}
	if v.inZone() {
		return wilds.Contenders
	}
	return world.MaxPlayers
}

// inZone reports whether the world is one of zone rounds.
func (v *visit) inZone() bool {
	_, is := v.again.(zoneRequest)
	return is
}

// hosting reports whether the world runs in this process.
func (v *visit) hosting() bool {
	_, is := v.again.(hostRequest)
	return is
}

// heading names the line, or gives the code of a hosted world.
func (v *visit) heading() string {
	if !v.view.Hosted {
		return fmt.Sprint("Line ", v.view.World.Line)
	}
	// A host's later rooms are on its own network, where a code alone leads nowhere.
	if rooms := v.view.Rooms; len(rooms) > 0 && rooms[0].Open != nil {
		code := rooms[0].Open.Code()
		return v.title.get(code, func() string { return "Code " + code })
	}
	return "Your world"
}

// nameOf returns the name of a player of the line, who may just have left.
func (v *visit) nameOf(id world.PlayerID) string {
	for _, member := range v.view.World.Members {
		if member.ID == id {
			return member.Name
		}
	}
	return nameOf(id, "")
}

// leave has the hero saved. The view is Over once that is done.
func (v *visit) leave() {
	v.session.Leave()
	v.leaving = true
}

func (v *visit) drawScene(dst *ebiten.Image, framing draw.Framing) {
	v.scene.Framing, v.scene.Places = framing, v.places()
	if v.view.Hosted {
		v.scene.Heading = v.heading()
	}
	v.scene.Draw(dst, v.view.World, time.Since(v.began).Seconds())
}
