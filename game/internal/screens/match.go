package screens

import (
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/game/internal/draw"
	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/sound"
	"github.com/retick/retick/game/internal/ui/controls"
	"github.com/retick/retick/netplay"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

type (
	hooks = netplay.Hooks[rules.State, rules.Input, rules.Effect]
	view  = ebitenrun.View[rules.State]
)

// match joins a session to the devices and the scene. It is all of Arena's netcode. Online, it
// lasts for the whole stay in a room, through all of that room's matches.
//
// Invariant: while begun, view has states.
type match struct {
	session *ebitenrun.Session[rules.State, rules.Input, rules.Effect]
	view    *view
	pads    [sim.MaxSeats]pad
	players players
	speaker *sound.Speaker
	scene   *draw.Scene
	events  []netplay.Event // kept until the frame's names are known
	desync  string          // the report that the player has been told of

	begun      bool                             // the present match's fight has been shown
	played     bool                             // any fight has
	favourites [rules.MaxFighters]*rules.HeroID // each seat's last first pick
	practice   *practice                        // nil in any other match

	online bool
	asked  roomRequest
	room   roomProgress
	news   roomNews
}

// roomProgress is how far the player has come in a room. The first three only ever turn on.
type roomProgress struct {
	entered bool // the server has given a code
	placed  bool // and the room is no longer a queue's search
	rated   bool // a ranked queue made the room, whose later matches are not ranked

	// These are of the present match.
	number    int // as the view counts
	ranked    bool
	deafUntil time.Time // see startleTime
	returning bool      // the session has been asked to go back to the room
}

func newMatch(speaker *sound.Speaker) *match {
	return &match{speaker: speaker, scene: draw.NewScene(speaker), view: new(view)}
}

// newOnlineMatch returns false if it was to resume, and there is no seat to take back.
func newOnlineMatch(speaker *sound.Speaker, launch ebitenrun.Launch, r roomRequest) (m *match, ok bool) {
	m = newMatch(speaker)
	m.online, m.asked = true, r
	if r.resume {
		m.session, ok = ebitenrun.Resume(rules.Game(), launch, m.hooks())
		return m, ok
	}
	m.session = ebitenrun.Online(rules.Game(), launch, r.spec, m.hooks())
	return m, true
}

func (m *match) hooks() hooks {
	return hooks{
		Input:   func(seat sim.Seat, _ *rules.State) rules.Input { return m.pads[seat].take() },
		Effect:  func(effect rollback.Effect[rules.Effect]) { showEffect(m.scene, effect) },
		Correct: func(before, after *rules.State) { m.scene.Corrected(before, after) },
		Event:   func(event netplay.Event) { m.events = append(m.events, event) },
	}
}

func showEffect(scene *draw.Scene, effect rollback.Effect[rules.Effect]) {
	switch effect.Stage {
	case rollback.Started:
		scene.Started(effect.ID, effect.Value)
	case rollback.Cancelled:
		scene.Cancelled(effect.ID)
	}
}

// holdButtons gives each seat at this machine its player's buttons, or none under a menu.
func (m *match) holdButtons(c *controls.Controls, fighting bool) {
	player := 0
	for seat := range m.players.Local.All() {
		switch {
		case m.drafting(): // a choice stays held, even under a menu
		case fighting:
			m.pads[seat].hold(c.Buttons(player, m.players.Local.Len()))
		default:
			m.pads[seat].hold(0, 0)
		}
		player++
	}
}

// advance brings the view up to now. Only an offline match can be paused.
func (m *match) advance(paused bool) {
	if m.practice != nil {
		m.practice.advance(paused)
	}
	m.session.Pause(paused)
	// When practice starts afresh, its last picture stays until there is a new one.
	if v := m.session.Update(); !m.begun || v.Stage >= ebitenrun.Running {
		m.view = v
	}
}

func (m *match) begin() { m.begun, m.played, m.room.number = true, true, m.view.Match }

// followRoom takes in an online view, and reports whether the present match has ended.
func (m *match) followRoom() (ended bool) {
	v, r := m.view, &m.room
	// A hidden tab may miss the whole wait between two matches.
	ended = m.begun && (v.Stage < ebitenrun.Running || v.Match != r.number)
	if ended {
		m.begun, r.returning = false, false
		m.scene, m.favourites = draw.NewScene(m.speaker), [rules.MaxFighters]*rules.HeroID{}
		for seat := range m.pads {
			m.pads[seat].reset()
		}
	}
	if !m.begun { // only a match keeps the names of those who have left
		m.players.Roster, m.players.people, r.ranked = draw.Roster{}, 0, false
	}
	r.ranked = r.ranked || v.Roster.Ranked
	r.rated = r.rated || r.ranked || v.Roster.Results != nil
	r.entered = r.entered || v.Code != ""
	r.placed = r.placed || v.Code != "" && !v.Roster.Searching
	return ended
}

// takeEvents returns what the player should be told of. They are good until the next advance.
func (m *match) takeEvents() []netplay.Event {
	events := slices.DeleteFunc(m.events, func(event netplay.Event) bool {
		// The result screen says who has gone, and where.
		return event.Kind == netplay.Left && m.begun && m.decided() || m.room.returning
	})
	m.events = m.events[:0]
	return events
}

// newDesync reports each desync report once.
func (m *match) newDesync() bool {
	known := m.desync
	m.desync = m.view.Desync
	return m.desync != known && m.desync != ""
}

// remarkOf returns false for an emote that this game does not know.
func (m *match) remarkOf(line lobby.Remark) (remark, bool) {
	r := remark{from: line.From, own: line.From.ID == m.view.Roster.Self.ID, team: -1, text: line.Text, at: time.Now()}
	if line.Emote {
		r.emote = draw.EmoteOf(line.Text)
		r.text = r.emote.Label()
	}
	if seats := r.from.Seats; seats != 0 && seats.First() < rules.MaxFighters {
		r.team = int(m.options().Mode.Table().Teams[seats.First()])
	}
	return r, !line.Emote || r.emote != draw.NoEmote
}

// frozen returns a copy of the match as it is now, to be looked at.
func (m *match) frozen() *match {
	v := view{Confirmed: new(*m.view.Confirmed), Roster: m.view.Roster}
	v.Roster.Members, v.Roster.Results = slices.Clone(v.Roster.Members), slices.Clone(v.Roster.Results)
	return &match{view: &v, players: m.players}
}

// goBack leaves the match for its room.
func (m *match) goBack() {
	m.room.returning = true
	m.session.Finish()
}

func (m *match) waiting() bool { return m.view.Stage == ebitenrun.Waiting }

// staging reports whether the next match can be arranged now.
func (m *match) staging() bool { return m.waiting() && !m.view.Roster.Started }

func (m *match) drafting() bool {
	return m.view.Current != nil && m.view.Current.Phase == rules.PhaseDraft
}

// decided reads the confirmed state, so no rollback can take a result back.
func (m *match) decided() bool { return m.view.Confirmed.Phase == rules.PhaseResult }

// forfeits reports whether leaving now would lose a ranked match.
func (m *match) forfeits() bool {
	roster := &m.view.Roster
	return roster.Ranked && roster.Results == nil && roster.Self.Seats != 0 && !(m.begun && m.decided())
}

// options returns what the room is to play.
func (m *match) options() *rules.Options {
	options, _ := rules.ParseOptions(m.view.Roster.Spec.Options)
	return &options
}

// countdown is the wait in one line, for a screen that covers the fight. It is
// empty while no countdown runs.
func (m *match) countdown() string {
	title, detail := waitText(m.view.Status, m.view.Roster.Refereed, &m.players)
	if detail == "" {
		return ""
	}
	return title + ". " + detail
}

func (m *match) drawScene(dst *ebiten.Image, framing draw.Framing) {
	if v := m.view; v.Current != nil {
		m.scene.Framing = framing
		m.scene.Draw(dst, v.Previous, v.Current, v.Fraction, m.players.Roster)
	}
}
