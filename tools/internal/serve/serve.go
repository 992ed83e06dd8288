// Package serve is the `retick serve` command.
package serve

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/web"
)

// Command holds the flags.
type Command struct {
	Listen       string         `default:":8080" placeholder:"ADDR" help:"Address for HTTP, STUN and TURN, on both TCP and UDP. Port 0 picks a free one. Default: ${default}."`
	Data         string         `placeholder:"DIR" help:"Folder for lasting data. Rooms are kept in memory and need none."`
	Web          string         `placeholder:"DIR" help:"Folder with game.wasm and wasm_exec.js. Default: web, beside this program."`
	Title        string         `default:"Arena" placeholder:"TEXT" help:"The page's title. Default: ${default}."`
	TrustedProxy []netip.Prefix `placeholder:"CIDR" help:"Addresses of reverse proxies whose X-Forwarded-For header names the client, such as 127.0.0.1/32."`
	Loopback     bool           `help:"Keep the server and its clients' WebRTC on 127.0.0.1."`

	TLSCert string   `and:"tls" type:"existingfile" placeholder:"FILE" help:"Serve HTTPS with this PEM certificate chain."`
	TLSKey  string   `and:"tls" type:"existingfile" placeholder:"FILE" help:"The certificate's PEM key."`
	Origin  []string `placeholder:"HOST" help:"Other hosts whose pages may connect, such as *.example.com. Default: any."`

	NoTURN        bool       `name:"no-turn" help:"Relay nothing."`
	PublicAddress netip.Addr `placeholder:"IP" help:"The IPv4 address at which others reach this machine. Default: its own."`
	RelayPorts    portRange  `placeholder:"MIN-MAX" help:"UDP ports for the relay's allocations. Default: any."`
	RelayPrivate  bool       `help:"Let clients relay to loopback, private and link-local addresses."`
	ICEServer     []string   `name:"ice-server" sep:"," placeholder:"URL" help:"Outside STUN or TURN servers for clients to use too, such as stun:example.com:3478."`
	TURNSecret    string     `name:"turn-secret" placeholder:"TEXT" help:"The secret shared with an outside TURN server (coturn's static-auth-secret)."`
}

type portRange struct{ min, max uint16 }

// UnmarshalText implements [encoding.TextUnmarshaler].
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

func (c *Command) turn() server.TURN {
	return server.TURN{
		Off: c.NoTURN, PublicAddr: c.PublicAddress, MinPort: c.RelayPorts.min, MaxPort: c.RelayPorts.max,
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

// Validate refuses wrong usage.
func (c *Command) Validate() error {
	_, port, err := net.SplitHostPort(c.Listen)
	if _, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil {
		return fmt.Errorf("%q is not an address to listen on: use HOST:PORT or :PORT", c.Listen)
	}
	return c.turn().Check()
}

// Run serves until ctx ends or the process is told to stop.
func (c *Command) Run(ctx context.Context) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	return c.run(ctx, os.Stdout, slog.New(slog.NewTextHandler(os.Stderr, nil)))
}

const buildCommand = "make build"

func (c *Command) run(ctx context.Context, stdout io.Writer, log *slog.Logger) error {
	dir, err := c.webDir()
	if err != nil {
		return err
	}
	secure, err := c.tls()
	if err != nil {
		return err
	}
	pages := http.NewServeMux()
	pages.Handle("/", web.Handler(web.Page{Title: c.Title, Files: os.DirFS(dir), BuildCommand: buildCommand}))
	srv, err := server.Listen(server.Config{
		TLS:            secure,
		Origins:        c.Origin,
		TURN:           c.turn(),
		Addr:           c.Listen,
		Loopback:       c.Loopback,
		TrustedProxies: c.TrustedProxy,
		Page:           pages,
		Log:            log,
	})
	if errors.Is(err, syscall.EADDRINUSE) {
		return fmt.Errorf("%w: stop the program that has the port, or choose another with --listen", err)
	} else if err != nil {
		return err
	}
	defer srv.Close()
	pages.Handle("GET /metrics", metrics(srv))

	fmt.Fprintln(stdout, "Open", srv.URL())
	if srv.Addr().IP.IsUnspecified() && secure == nil {
		// An invitation repeats the address that its sender opened.
		for _, ip := range lanAddresses() {
			fmt.Fprintf(stdout, "To invite others on your network, open http://%s:%d\n", ip, srv.Addr().Port)
		}
	}
	if _, err := os.Stat(filepath.Join(dir, "game.wasm")); err != nil {
		log.Warn("browsers cannot play until you run "+buildCommand+" or give --web", "reason", err)
	}
	<-ctx.Done()
	log.Info("stopping; running matches go on, unless they are relayed")
	return nil
}

func (c *Command) webDir() (string, error) {
	if c.Web != "" {
		return c.Web, nil
	}
	program, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("cannot find the web build, so give --web: %w", err)
	}
	return filepath.Join(filepath.Dir(program), "web"), nil
}

func lanAddresses() (ips []net.IP) {
	addrs, _ := net.InterfaceAddrs() // they are only a hint
	for _, addr := range addrs {
		if network, ok := addr.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			ips = append(ips, network.IP)
		}
	}
	return ips
}
