package lan

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

const (
	askEvery    = time.Second
	forgetAfter = 3500 * time.Millisecond
	maxRooms    = 64
)

// Room is a room that has answered.
type Room struct {
	Advert
	Addr netip.Addr
}

// Invitation returns the link that joins or watches the room.
func (r Room) Invitation() string {
	return fmt.Sprintf("http://%v/?room=%s", netip.AddrPortFrom(r.Addr, r.Port), r.Code)
}

// Finder keeps a list of one game's rooms. It is safe for concurrent use.
type Finder struct {
	conn    *net.UDPConn
	game    string
	targets func() []netip.Addr

	mu      sync.Mutex
	askedAt time.Time
	rooms   map[roomID]sighting
}

// roomID leaves the address out, since a host answers once on each network that
// it shares with the finder.
type roomID struct {
	code string
	port uint16
}

type sighting struct {
	Room
	at time.Time
}

// Find starts a finder, which asks by broadcast on every private network.
func Find(game string) (*Finder, error) { return find(nil, game, broadcasts) }

func find(ip net.IP, game string, targets func() []netip.Addr) (*Finder, error) {
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: ip})
	if err != nil {
		return nil, err
	}
	f := &Finder{conn: conn, game: game, targets: targets, rooms: map[roomID]sighting{}}
	go receive(conn, func(from netip.AddrPort, data []byte) {
		switch m, ok := decode(data, game); {
		case !ok || !wire.ValidCode(m.Code) || m.Port == 0:
		case m.To.Is4() && nearby(m.To):
			f.note(Room{m.Advert, m.To}, true, time.Now())
		default:
			f.note(Room{m.Advert, from.Addr()}, false, time.Now())
		}
	})
	return f, nil
}

// note keeps a room at its first address, unless another was asked for.
func (f *Finder) note(room Room, asked bool, now time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	id := roomID{room.Code, room.Port}
	if old, known := f.rooms[id]; known && (asked || old.Addr == room.Addr) || !known && len(f.rooms) < maxRooms {
		f.rooms[id] = sighting{room, now}
	}
}

// Rooms returns the rooms that have answered lately, in a steady order. Calling
// it is what keeps the finder asking, so call it on every frame.
func (f *Finder) Rooms() []Room { return f.roomsAt(time.Now()) }

func (f *Finder) roomsAt(now time.Time) (rooms []Room) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if now.Sub(f.askedAt) >= askEvery {
		f.askedAt = now
		go func() {
			for _, addr := range f.targets() {
				f.send(addr, question(f.game, netip.Addr{}))
			}
		}()
	}
	maps.DeleteFunc(f.rooms, func(_ roomID, s sighting) bool { return now.Sub(s.at) > forgetAfter })
	for _, s := range f.rooms {
		rooms = append(rooms, s.Room)
	}
	slices.SortFunc(rooms, func(a, b Room) int { return cmp.Or(cmp.Compare(a.Code, b.Code), cmp.Compare(a.Port, b.Port)) })
	return rooms
}

// Ask puts one question to a machine. If it answers, its rooms join the list
// under that address.
func (f *Finder) Ask(addr netip.Addr) { f.send(addr, question(f.game, addr)) }

func (f *Finder) send(addr netip.Addr, question []byte) {
	for port := range uint16(ports) {
		_, _ = f.conn.WriteToUDPAddrPort(question, netip.AddrPortFrom(addr, firstPort+port)) // no route means no room
	}
}

// Close stops the finder.
func (f *Finder) Close() { f.conn.Close() }

// Addresses returns this machine's IPv4 addresses on local networks, with their
// prefixes. A host shows them to those who must type one.
func Addresses() (own []netip.Prefix) {
	interfaces, _ := net.Interfaces() // what cannot be listed cannot be used
	for _, i := range interfaces {
		addrs, _ := i.Addrs()
		for _, a := range addrs {
			if p, _ := netip.ParsePrefix(a.String()); i.Flags&net.FlagRunning != 0 && p.Addr().Is4() && nearby(p.Addr()) && !p.Addr().IsLoopback() {
				own = append(own, p)
			}
		}
	}
	return own
}

// broadcasts returns each local network's broadcast address or, with no network,
// this machine's own.
func broadcasts() (targets []netip.Addr) {
	for _, prefix := range Addresses() {
		last := prefix.Addr().As4()
		for bit := prefix.Bits(); bit < 32; bit++ {
			last[bit/8] |= 0x80 >> (bit % 8)
		}
		targets = append(targets, netip.AddrFrom4(last))
	}
	if targets == nil {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1})}
	}
	return targets
}
