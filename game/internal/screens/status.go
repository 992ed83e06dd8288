package screens

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/game/internal/wilds"
	"github.com/retick/retick/netplay/ebitenrun"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/world"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/fixed"
)

const statusEvery = 50 * time.Millisecond

// reporter writes what is on screen as lines of JSON, for scripts and tests.
type reporter struct {
	out  io.Writer
	last time.Time
}

type status struct {
	Time   time.Time     `json:"time"`
	Screen string        `json:"screen"`
	Focus  string        `json:"focus"`
	Text   []string      `json:"text"`
	Room   string        `json:"room,omitempty"`
	Lobby  *lobbyStatus  `json:"lobby,omitempty"`
	Match  *matchStatus  `json:"match,omitempty"`
	Viewer *viewerStatus `json:"viewer,omitempty"`
	World  *worldStatus  `json:"world,omitempty"`

	Device string `json:"device"`
	// Targets is where a script may click or tap: each label's centre, in CSS pixels.
	Targets map[string][2]int `json:"targets"`
}

var deviceKeys = [...]string{ui.Keyboard: "keyboard", ui.Gamepad: "gamepad", ui.Touch: "touch"}

type matchStatus struct {
	Number    int       `json:"number"` // of the room's matches that this machine has been in
	Phase     string    `json:"phase"`
	Benched   string    `json:"benched,omitempty"`
	Frame     sim.Frame `json:"frame"`
	Confirmed sim.Frame `json:"confirmed"`
	Local     []int     `json:"local"`
	Absent    []int     `json:"absent"`
	Host      sim.Seat  `json:"host"`
	Finished  uint32    `json:"finished"`
	Fighters  []fighter `json:"fighters"`
	Replay    string    `json:"replay,omitempty"`
	Desync    string    `json:"desync,omitempty"`

	// These too are from the confirmed state.
	Mode       string     `json:"mode"`
	Map        string     `json:"map"`
	RulesPhase string     `json:"rules_phase"`
	Round      uint8      `json:"round"`
	Monsters   int        `json:"monsters,omitempty"` // alive, in waves
	Heroes     []string   `json:"heroes"`             // in play; empty for a seat that has yet to pick
	Lineups    [][]string `json:"lineups"`

	Checked      sim.Frame `json:"checked"`
	Checksum     string    `json:"checksum"`
	PingMS       int64     `json:"ping_ms"`
	Delay        int       `json:"delay"`
	Rollbacks    int       `json:"rollbacks"`
	StalledTicks int       `json:"stalled_ticks"`
	Resyncs      int       `json:"resyncs"`
	Rejoins      int       `json:"rejoins"`
}

type viewerStatus struct {
	File    string      `json:"file"`
	Last    sim.Frame   `json:"last"`
	Paused  bool        `json:"paused"`
	Speed   float64     `json:"speed"`
	Rounds  []sim.Frame `json:"rounds"`
	Warning string      `json:"warning,omitempty"`
}

var phaseNames = [...]string{
	rules.PhaseDraft: "draft", rules.PhaseIntro: "intro", rules.PhaseFight: "fight",
	rules.PhaseRoundOver: "round_over", rules.PhaseResult: "result", rules.PhaseUpgrade: "upgrade",
}

// fighter is from the confirmed state.
type fighter struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Health int `json:"health"`
	Held   int `json:"held"`
	Hits   int `json:"hits"` // landed in this match
}

func (r *reporter) due() bool { return r.out != nil && time.Since(r.last) >= statusEvery }

func (r *reporter) report(line status) {
	r.last = line.Time
	if err := json.NewEncoder(r.out).Encode(line); err != nil {
		slog.Warn("no more status lines", "reason", err)
		r.out = nil
	}
}

func (a *App) status(now situation) status {
	line := status{
		Time: time.Now(), Screen: a.nav.top().name(), Focus: a.sheet.Focus, Text: a.sheet.Words,
		Device: deviceKeys[a.controls.Device], Targets: centres(a.sheet.Targets, a.controls.Screen().Density),
	}
	if m := a.match; m != nil {
		line.Room = m.view.Code
		if m.begun {
			line.Match = describeMatch(m.view)
		}
		if line.Room != "" {
			line.Lobby = describeLobby(m, a.chat)
		}
	}
	if v := now.viewer; v != nil {
		line.Match, line.Viewer = describeMatch(v.view), describeViewer(v)
	}
	if now.inWorld {
		line.World = describeWorld(a.visit, a.chat)
	}
	return line
}

func describeViewer(v *viewer) *viewerStatus {
	rounds := []sim.Frame{}
	for _, round := range v.index.rounds {
		rounds = append(rounds, round.frame)
	}
	return &viewerStatus{v.file.Name, v.playback.Replay().Last(), v.paused, v.speed(), rounds, v.playback.Warning()}
}

func centres(targets []ui.Target, density float32) map[string][2]int {
	points := map[string][2]int{}
	for _, target := range targets {
		middle := target.Middle().Mul(1 / cmp.Or(density, 1)) // which is 0 until the devices are read
		points[target.Label] = [2]int{int(middle.X), int(middle.Y)}
	}
	return points
}

func describeMatch(v *view) *matchStatus {
	m := &matchStatus{
		Number: v.Match, Phase: v.Status.Phase.String(), Benched: v.Status.Benched.String(),
		Frame: v.Status.Frame, Confirmed: v.Status.Confirmed,
		Local: seatList(v.Status.Local), Absent: seatList(v.Status.Absent), Host: v.Status.Host, Finished: v.Confirmed.Finished,
		Checked: v.Stats.Checked, Checksum: fmt.Sprintf("%016x", v.Stats.Checksum), PingMS: v.Stats.Ping.Milliseconds(),
		Delay: v.Stats.Delay, Rollbacks: v.Stats.Rollbacks, StalledTicks: v.Stats.StalledTicks,
		Resyncs: v.Stats.Resyncs, Rejoins: v.Stats.Rejoins, Replay: v.Replay, Desync: v.Desync,
	}
	state := v.Confirmed
	m.Mode, m.Map = state.Mode.Table().Name, state.Map.Table().Key
	m.RulesPhase, m.Round, m.Monsters = phaseNames[state.Phase], state.Round, state.Horde.Alive()
	for seat, f := range state.InPlay() {
		playing, lineup := "", []string{}
		for _, hero := range state.Draft.Lineups[seat][:state.Draft.Picks[seat]] {
			lineup = append(lineup, hero.Table().Name)
		}
		if state.Phase != rules.PhaseDraft {
			playing = f.Hero.Table().Name
		} else if len(lineup) > 0 {
			playing = lineup[0]
		}
		m.Heroes, m.Lineups = append(m.Heroes, playing), append(m.Lineups, lineup)
		m.Fighters = append(m.Fighters, fighter{int(f.Pos.X.Round()), int(f.Pos.Y.Round()), int(f.Health), int(f.Held), int(state.Figures[seat].Hits)})
	}
	return m
}

// seatList returns ints, since JSON would take a slice of seats for bytes.
func seatList(seats sim.SeatSet) []int {
	list := []int{}
	for seat := range seats.All() {
		list = append(list, int(seat))
	}
	return list
}

// lobbyStatus is the room's part of a status line.
type lobbyStatus struct {
	Invitation string         `json:"invitation"`
	Options    string         `json:"options"`
	Refereed   bool           `json:"refereed"`
	Public     bool           `json:"public"`
	LateJoin   bool           `json:"late_join"`
	Started    bool           `json:"started"`
	Ranked     bool           `json:"ranked"`
	Members    []memberStatus `json:"members"`
	Results    []resultStatus `json:"results,omitempty"`

	Chat   []remarkStatus `json:"chat,omitempty"` // the latest, without those that are muted
	Typing bool           `json:"typing"`
	Muted  bool           `json:"muted"`
}

type memberStatus struct {
	Name    string `json:"name"`
	Seats   []int  `json:"seats"`
	Self    bool   `json:"self"`
	Host    bool   `json:"host"`
	Ready   bool   `json:"ready"`
	Away    bool   `json:"away"`
	InMatch bool   `json:"in_match"`
	PingMS  int64  `json:"ping_ms"`
	Rating  int    `json:"rating,omitempty"`
}

type resultStatus struct {
	Name    string        `json:"name"`
	Outcome lobby.Outcome `json:"outcome"`
	Rating  int           `json:"rating"`
	Change  int           `json:"change"`
}

type remarkStatus struct {
	From  string `json:"from"`
	Text  string `json:"text"`
	Emote string `json:"emote,omitempty"`
}

func describeLobby(m *match, c *chat) *lobbyStatus {
	roster := &m.view.Roster
	l := &lobbyStatus{
		Invitation: m.view.Invitation, Options: roster.Spec.Options, Public: roster.Spec.Public, Refereed: roster.Refereed, LateJoin: roster.Spec.LateJoin,
		Started: roster.Started, Ranked: m.room.ranked, Chat: c.describe(), Typing: c.open, Muted: c.prefs.mute,
	}
	for _, one := range roster.Members {
		l.Members = append(l.Members, memberStatus{
			Name: one.Name, Seats: seatList(one.Seats), Self: one.ID == roster.Self.ID, Host: one.Host, Ready: one.Ready,
			Away: !one.Connected, InMatch: one.InMatch, PingMS: one.Ping.Milliseconds(), Rating: one.Rating,
		})
	}
	for _, r := range roster.Results {
		l.Results = append(l.Results, resultStatus{r.Name, r.Outcome, r.Rating, r.Change})
	}
	return l
}

func (c *chat) describe() (list []remarkStatus) {
	const reported = 10
	remarks := c.recent(0)
	for _, r := range remarks[max(len(remarks)-reported, 0):] {
		list = append(list, remarkStatus{memberName(r.from), r.text, r.emote.Word()})
	}
	return list
}

// worldStatus is the open world's part of a status line.
type worldStatus struct {
	Connected bool           `json:"connected"`
	Line      int            `json:"line"`
	Self      world.PlayerID `json:"self"`
	Saved     int            `json:"saved"`
	PingMS    int64          `json:"ping_ms"`
	Off       []string       `json:"off"` // the labels of the switches that are

	Hero       string `json:"hero"`
	X          int32  `json:"x"`
	Y          int32  `json:"y"`
	Health     int16  `json:"health"`
	Experience int32  `json:"experience"`
	Kills      int32  `json:"kills"`
	Slain      uint32 `json:"slain"`

	// Round is the phase of a zone round, from 1. Standing counts its heroes, and Watched is whom a fallen player follows.
	Round    wilds.RoundPhase `json:"round,omitempty"`
	Standing int              `json:"standing,omitempty"`
	Watched  world.PlayerID   `json:"watched,omitempty"`

	Members []string `json:"members"`
	// These are within the reportedReach.
	Players  []entityStatus `json:"players"`
	Monsters []entityStatus `json:"monsters"`

	Chat   []remarkStatus `json:"chat,omitempty"`
	Typing bool           `json:"typing"`
}

const reportedReach = 600 * fixed.One

type entityStatus struct {
	ID     world.EntityID `json:"id"`
	Name   string         `json:"name"`
	X      int32          `json:"x"`
	Y      int32          `json:"y"`
	Health uint8          `json:"health"`       // in 255ths
	By     uint8          `json:"by,omitempty"` // the player who last hit it
}

func describeWorld(v *visit, c *chat) *worldStatus {
	here := v.view.World
	hero := &here.Hero
	w := &worldStatus{
		Connected: v.view.Stage == ebitenrun.Running, Line: here.Line, Self: here.Self, Saved: here.Saves, PingMS: here.Stats.Ping.Milliseconds(),
		Hero: hero.Hero.Table().Name, X: here.Pos.X.Round(), Y: here.Pos.Y.Round(), Health: hero.Health,
		Experience: hero.Experience, Kills: hero.Kills, Slain: hero.News.Slain,
		Off: []string{}, Players: []entityStatus{}, Monsters: []entityStatus{}, Chat: c.describe(), Typing: c.open,
	}
	if v.inZone() {
		w.Round, w.Standing, w.Watched = hero.Round.Phase, hero.Round.Survivors(), hero.Round.Watched
	}
	for i, sw := range netSwitches {
		if !v.switchOn(i) {
			w.Off = append(w.Off, sw.label)
		}
	}
	names := map[uint8]string{}
	for _, member := range here.Members {
		w.Members, names[uint8(member.ID)] = append(w.Members, member.Name), member.Name
	}
	for _, e := range here.Entities {
		one := entityStatus{ID: e.ID, X: e.Pos.X.Round(), Y: e.Pos.Y.Round(), Health: e.Look.Health, By: e.Look.By}
		switch {
		case (e.Pos.X - here.Pos.X).Abs() > reportedReach:
		case e.Look.Kind == wilds.KindMonster:
			one.Name = e.Look.Monster().Name
			w.Monsters = append(w.Monsters, one)
		case e.Look.Kind == wilds.KindHero && e.Look.Player != 0 && e.Look.Player <= world.MaxPlayers:
			one.Name = cmp.Or(names[e.Look.Player], wilds.BotName(world.PlayerID(e.Look.Player)))
			w.Players = append(w.Players, one)
		}
	}
	return w
}
