// Package serve is the `retick serve` command.
package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/web"
)

// Command holds the flags.
type Command struct {
	Listen       string         `default:":8080" placeholder:"ADDR" help:"Address for HTTP (TCP) and STUN (UDP). Port 0 picks a free one. Default: ${default}."`
	Data         string         `placeholder:"DIR" help:"Folder for lasting data. Rooms are kept in memory and need none."`
	Web          string         `placeholder:"DIR" help:"Folder with game.wasm and wasm_exec.js. Default: web, beside this program."`
	Title        string         `default:"Arena" placeholder:"TEXT" help:"The page's title. Default: ${default}."`
	TrustedProxy []netip.Prefix `placeholder:"CIDR" help:"Addresses of reverse proxies whose X-Forwarded-For header names the client, such as 127.0.0.1/32."`
	Loopback     bool           `help:"Keep the server and its clients' WebRTC on 127.0.0.1."`
}

// Validate refuses wrong usage.
func (c *Command) Validate() error {
	_, port, err := net.SplitHostPort(c.Listen)
	if _, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil {
		return fmt.Errorf("%q is not an address to listen on: use HOST:PORT or :PORT", c.Listen)
	}
	return nil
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
	srv, err := server.Listen(server.Config{
		Addr:           c.Listen,
		Loopback:       c.Loopback,
		TrustedProxies: c.TrustedProxy,
		Page:           web.Handler(web.Page{Title: c.Title, Files: os.DirFS(dir), BuildCommand: buildCommand}),
		Log:            log,
	})
	if errors.Is(err, syscall.EADDRINUSE) {
		return fmt.Errorf("%w: stop the program that has the port, or choose another with --listen", err)
	} else if err != nil {
		return err
	}
	defer srv.Close()

	fmt.Fprintln(stdout, "Open", srv.URL())
	if srv.Addr().IP.IsUnspecified() {
		// An invitation repeats the address that its sender opened.
		for _, ip := range lanAddresses() {
			fmt.Fprintf(stdout, "To invite others on your network, open http://%s:%d\n", ip, srv.Addr().Port)
		}
	}
	if _, err := os.Stat(filepath.Join(dir, "game.wasm")); err != nil {
		log.Warn("browsers cannot play until you run "+buildCommand+" or give --web", "reason", err)
	}
	<-ctx.Done()
	log.Info("stopping; running matches go on")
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
