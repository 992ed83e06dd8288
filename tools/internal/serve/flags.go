package serve

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"

	"github.com/retick/retick/netplay/lobby"
	"github.com/retick/retick/netplay/lobby/server"
)

type Command struct {
	Listen        string  `default:":8080" placeholder:"ADDR" help:"Address for HTTP, STUN and TURN, on both TCP and UDP. Port 0 picks a free one. Default: ${default}."`
	Data          string  `placeholder:"DIR" help:"Folder for rooms, profiles, ratings and heroes. Default: retick/server in your settings folder."`
	Restore       string  `type:"existingfile" placeholder:"FILE" env:"-" help:"Replace the data folder's records with those of a backup, and exit."`
	NATS          string  `name:"nats" placeholder:"URL" help:"Keep them in this NATS cluster instead, with commas between its servers. Nodes that share one are one service."`
	URL           string  `name:"node-url" placeholder:"URL" help:"Where players reach this node, should they lose another. Default: the --listen address, if that is public or loopback."`
	ClientSockets int     `default:"256" placeholder:"N" help:"The most players at one address. Its rooms, matches and rates are in proportion. Default: ${default}."`
	MaxLines      int     `default:"25" placeholder:"N" help:"The most lines of worlds that this node runs, of 40 players each. Default: ${default}."`
	MaxMatches    int     `default:"100" placeholder:"N" help:"The most matches that this node referees. A core is full at about 100. Default: ${default}."`
	Web           string  `placeholder:"DIR" help:"Folder that retick web has built. Default: ${web=Arena's}."`
	Title         string  `placeholder:"TEXT" help:"The page's title. Default: its own."`
	TrustedProxy  []proxy `placeholder:"CIDR" help:"Addresses of reverse proxies whose X-Forwarded-For header names the client, such as 127.0.0.1 or 10.0.0.0/8."`
	Metrics       string  `placeholder:"ADDR" help:"Also serve /metrics on this address, such as 10.0.0.1:9100, to all who can reach it. Default: only to this machine, on the --listen port."`
	Loopback      bool    `help:"Keep the server and its clients' WebRTC on 127.0.0.1."`

	TLSCert string   `and:"tls" type:"existingfile" placeholder:"FILE" help:"Serve HTTPS with this PEM certificate chain."`
	TLSKey  string   `and:"tls" type:"existingfile" placeholder:"FILE" help:"The certificate's PEM key."`
	Origin  []string `placeholder:"HOST" help:"Other hosts whose pages may connect, such as *.example.com. Default: any."`

	NoTURN         bool       `name:"no-turn" help:"Relay nothing."`
	PublicAddress  netip.Addr `placeholder:"IP" help:"The IPv4 address at which others reach this machine. Default: its own."`
	PublicAddress6 netip.Addr `name:"public-address6" placeholder:"IP" help:"The same in IPv6."`
	RelayPorts     portRange  `placeholder:"MIN-MAX" help:"UDP ports for the relay's allocations. Default: any."`
	RelayPrivate   bool       `help:"Let clients relay to loopback, private and link-local addresses."`
	ICEServer      []string   `name:"ice-server" sep:"," placeholder:"URL" help:"Outside STUN or TURN servers for clients to use too, such as stun:example.com:3478."`
	TURNSecret     string     `name:"turn-secret" placeholder:"TEXT" help:"The secret shared with an outside TURN server (coturn's static-auth-secret)."`

	Studio studio `embed:""`
}

// proxy is a network, or one address.
type proxy struct{ netip.Prefix }

func (p *proxy) UnmarshalText(text []byte) (err error) {
	word := strings.TrimSpace(string(text))
	if addr, err := netip.ParseAddr(word); err == nil {
		word = fmt.Sprint(addr, "/", addr.BitLen())
	}
	if p.Prefix, err = netip.ParsePrefix(word); err != nil {
		return fmt.Errorf("%q is not an address or a network: write it like 127.0.0.1 or 10.0.0.0/8", word)
	}
	return nil
}

type portRange struct{ min, max uint16 }

func (r *portRange) UnmarshalText(text []byte) error {
	first, last, _ := strings.Cut(string(text), "-")
	low, errLow := strconv.ParseUint(strings.TrimSpace(first), 10, 16)
	high, errHigh := strconv.ParseUint(strings.TrimSpace(last), 10, 16)
	if errLow != nil || errHigh != nil {
		return fmt.Errorf("%q is not a range of ports: write it like 50000-50999", text)
	}
	*r = portRange{uint16(low), uint16(high)}
	return nil
}

func (c *Command) ice() server.ICE {
	return server.ICE{
		NoTURN: c.NoTURN, PublicAddr: c.PublicAddress, PublicAddr6: c.PublicAddress6, MinPort: c.RelayPorts.min, MaxPort: c.RelayPorts.max,
		AllowPrivate: c.RelayPrivate, Outside: c.ICEServer, Secret: c.TURNSecret,
	}
}

// tls returns nil for plain HTTP.
func (c *Command) tls() (*tls.Config, error) {
	if c.TLSCert == "" {
		return nil, nil
	}
	pair, err := tls.LoadX509KeyPair(c.TLSCert, c.TLSKey)
	if err != nil {
		return nil, fmt.Errorf("cannot use --tls-cert and --tls-key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}}, nil
}

func checkListen(addr string) error {
	_, port, err := net.SplitHostPort(addr)
	if _, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil {
		return fmt.Errorf("%q is not an address to listen on: use HOST:PORT or :PORT", addr)
	}
	return nil
}

// metricsAddr keeps a port that is given alone to loopback, if the server keeps there.
func (c *Command) metricsAddr() string {
	if c.Loopback && strings.HasPrefix(c.Metrics, ":") {
		return "127.0.0.1" + c.Metrics
	}
	return c.Metrics
}

func (c *Command) Validate() error {
	err := checkListen(c.Listen)
	if c.Metrics != "" {
		err = cmp.Or(err, checkListen(c.Metrics))
	}
	switch {
	case err != nil:
		return err
	case c.Restore != "" && c.NATS != "":
		return errors.New("--restore is for a data folder: restore a NATS cluster with its own tools")
	case c.ClientSockets < 1:
		return fmt.Errorf("--client-sockets is %d: give 1 or more", c.ClientSockets)
	case c.MaxMatches < 1:
		return fmt.Errorf("--max-matches is %d: give 1 or more", c.MaxMatches)
	case c.MaxLines < 1:
		return fmt.Errorf("--max-lines is %d: give 1 or more", c.MaxLines)
	}
	if c.URL != "" {
		if c.URL, err = lobby.ParseServer(c.URL); err != nil {
			return fmt.Errorf("--node-url: %w", err)
		}
	}
	return cmp.Or(c.ice().Check(), c.Studio.check())
}
