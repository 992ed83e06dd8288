//go:build !js

package screens

import (
	"fmt"
	"net/netip"
	"strings"
	"sync/atomic"
	"time"

	"github.com/retick/retick/game/internal/rules"
	"github.com/retick/retick/game/internal/ui"
	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/lobby/lan"
	"github.com/retick/retick/netplay/lobby/server"
)

// network is this process's part in play on the local network. Each piece starts
// when it is first needed and then stays, since guests may still be using a room
// that its host has left.
type network struct {
	finder *lan.Finder
	server *server.Server
	suffix string // of the server's addresses
	advert atomic.Pointer[lan.Advert]
	// visited holds servers that are a player's game, and not worth remembering.
	visited map[string]bool
}

// host starts the server and its beacon, and returns the server's address.
func (n *network) host() (string, error) {
	if n.server == nil {
		srv, err := server.Listen(server.Config{MaxRooms: 16, MaxSockets: 64, ICE: server.ICE{NoTURN: true}})
		if err != nil {
			return "", err
		}
		n.advert.Store(new(lan.Advert))
		if _, err := lan.Announce(func() lan.Advert { return *n.advert.Load() }); err != nil {
			srv.Close()
			return "", err
		}
		n.server, n.suffix = srv, fmt.Sprint(":", srv.Addr().Port)
	}
	addr := netip.MustParseAddr("127.0.0.1")
	if own := lan.Addresses(); len(own) > 0 {
		addr = own[0].Addr()
	}
	return n.visit(fmt.Sprintf("http://%v:%d", addr, n.server.Addr().Port)), nil
}

func (n *network) visit(link string) (server string) {
	server, _ = lobby.ParseServer(link)
	n.visited[server] = true
	return server
}

func (n *network) temporary(server string) bool { return n.visited[server] }

// advertise tells the beacon of the room that the player is in, which may be nil.
func (n *network) advertise(v *view, name string) {
	if n.server == nil {
		return
	}
	var advert lan.Advert
	if port := n.server.Addr().Port; v != nil && n.visited[v.Server] && strings.HasSuffix(v.Server, n.suffix) {
		roster := &v.Roster
		advert = lan.Advert{
			Game: rules.Name, Name: name, Options: roster.Spec.Options, Code: v.Code, Port: uint16(port),
			Open: uint8(openSeats(roster).Len()), Started: roster.Started, Locked: roster.Locked,
		}
		if roster.Started && !roster.Spec.LateJoin {
			advert.Open = 0
		}
	}
	if advert != *n.advert.Load() {
		n.advert.Store(new(advert))
	}
}

// find starts listening for rooms.
func (n *network) find() (err error) {
	if n.finder == nil {
		n.finder, err = lan.Find(rules.Name)
		n.visited = map[string]bool{}
	}
	return err
}

func openNearby(n *nav, network *network, p *prefs) {
	if p.launch.Loopback {
		n.notices.add("The local network is off, because of --loopback")
	} else if err := network.find(); err != nil {
		n.notices.tell(err)
	} else {
		n.push(&nearby{nav: n, network: network, prefs: p, address: ui.Field{Placeholder: "Such as 192.168.1.5", Limit: maxAddressLength, Whole: true}})
	}
}

// nearby lists the rooms of the local network.
type nearby struct {
	nav     *nav
	network *network
	prefs   *prefs
	menu    ui.Menu
	address ui.Field

	sought   netip.Addr // typed, and asked for its room
	soughtAt time.Time
}

func (n *nearby) name() string { return "nearby" }

func (n *nearby) update(in *ui.Input) {
	const answerWait = 2 * time.Second
	items := []ui.Item{{Label: "Host a room", Hint: "The others see it here. It lasts while your game runs.", Press: n.host}}
	for _, room := range n.network.finder.Rooms() {
		if room.Addr == n.sought {
			n.enter(room)
			return
		}
		items = append(items, n.roomItem(room))
	}
	if n.sought.IsValid() && time.Since(n.soughtAt) > answerWait {
		n.nav.notices.add(fmt.Sprintf("No room answers at %v. Try again, or check its firewall", n.sought))
		n.sought = netip.Addr{}
	}
	n.nav.run(&n.menu, in, n.nav.back, append(items,
		ui.Item{Label: "IP", Field: &n.address, Press: n.seek, Hint: "If a room is not listed, type the address on its host's screen."},
		n.nav.closing("Back", nil),
	)...)
}

func (n *nearby) roomItem(room lan.Room) ui.Item {
	item := ui.Item{Label: strings.TrimSpace(room.Code + "  " + room.Name), Value: "Join", Press: func() { n.enter(room) }}
	if room.Open == 0 {
		item.Value = "Watch"
	}
	if room.Locked {
		item.Value += " (locked)"
	}
	if options, err := rules.ParseOptions(room.Options); err == nil {
		item.Hint = fmt.Sprintf("%s at %v. Open seats: %d.", options.Mode.Table().Title, room.Addr, room.Open)
	}
	return item
}

func (n *nearby) host() {
	address, err := n.network.host()
	if err != nil {
		n.nav.notices.tell(err)
		return
	}
	n.nav.push(newCreate(n.nav, n.prefs, address, false))
}

// seek takes an address alone, or the whole of the link that a host sees.
func (n *nearby) seek() {
	server, _ := lobby.ParseServer(n.address.Text)
	_, host, _ := strings.Cut(server, "://")
	host, _, _ = strings.Cut(host, ":")
	addr, err := netip.ParseAddr(host)
	if err != nil || !addr.Is4() || !addr.IsPrivate() && !addr.IsLinkLocalUnicast() && !addr.IsLoopback() {
		n.nav.notices.add("Type an address on this network, such as 192.168.1.5")
		return
	}
	n.sought, n.soughtAt = addr, time.Now()
	n.network.finder.Ask(addr)
}

func (n *nearby) enter(room lan.Room) {
	n.sought = netip.Addr{}
	n.network.visit(room.Invitation())
	n.nav.ask(joining(room.Invitation(), room.Open == 0))
}

func (n *nearby) draw(s *ui.Sheet) { drawForm(s, "This network", &n.menu) }
