// Package serve is the command behind `retick serve` and a game's own server. It
// knows no game.
package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"os/signal"
	"syscall"

	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/netplay/lobby/store"
	"github.com/retick/retick/tools/internal/admin"
	"github.com/retick/retick/web"
)

// Run serves until ctx ends or the process is told to stop. Then it drains, until that is done or
// hurried: by SIGINT, or by a second SIGTERM.
func (c *Command) Run(ctx context.Context, service Service) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	patient, hurry := signal.NotifyContext(context.Background(), os.Interrupt)
	defer hurry()
	return c.run(ctx, patient, service, os.Stdout, slog.New(slog.NewTextHandler(os.Stderr, nil)))
}

// run serves until ctx ends, and drains no longer than patient lasts.
func (c *Command) run(ctx, patient context.Context, service Service, stdout io.Writer, log *slog.Logger) error {
	dir, err := c.dataFolder(log)
	if err != nil {
		return err
	}
	if c.Restore != "" {
		return store.Restore(ctx, dir, c.Restore, stdout)
	}
	page, err := service.Page(c.Web, c.Title)
	if err != nil {
		return err
	}
	secure, err := c.tls()
	if err != nil {
		return err
	}
	var proxies []netip.Prefix
	for _, p := range c.TrustedProxy {
		proxies = append(proxies, p.Prefix)
	}
	records, err := c.openStore(ctx, dir, log)
	if err != nil {
		return err
	}
	defer records.Close()
	pages := http.NewServeMux()
	pages.Handle("/", web.Handler(page))
	if service.Lab != "" && c.Web == "" {
		files, _ := fs.Sub(page.Files, service.Lab) // the name is valid
		pages.Handle("/"+service.Lab+"/", http.StripPrefix("/"+service.Lab, web.Handler(web.Page{Files: files, BuildCommand: page.BuildCommand})))
	}
	cfg := server.Config{
		Games:          service.Games,
		AnyGame:        service.AnyGame,
		Store:          records,
		URL:            c.URL,
		ClientSockets:  c.ClientSockets,
		MaxLines:       c.MaxLines,
		MaxMatches:     c.MaxMatches,
		TLS:            secure,
		Origins:        c.Origin,
		ICE:            c.ice(),
		Addr:           c.Listen,
		Loopback:       c.Loopback,
		TrustedProxies: proxies,
		Page:           pages,
		Log:            log,
	}
	if err := c.Studio.apply(patient, &cfg, log); err != nil {
		return err
	}
	srv, err := server.Listen(cfg)
	if errors.Is(err, syscall.EADDRINUSE) {
		return fmt.Errorf("%w: stop the program that has the port, or choose another with --listen", err)
	} else if err != nil {
		return err
	}
	defer srv.Close()
	figures := metrics(srv)
	pages.Handle("GET /metrics", onlyLocal(figures))
	pages.Handle(admin.Path, admin.Handler(srv, c.Studio.AdminToken, log))
	if c.Metrics != "" {
		private, err := serveMetrics(c.metricsAddr(), figures)
		if err != nil {
			return err
		}
		defer private.Close()
		log.Info("serving metrics", "url", "http://"+private.Addr+"/metrics")
	}

	fmt.Fprintln(stdout, "Open", srv.URL())
	if srv.Addr().IP.IsUnspecified() && secure == nil {
		// An invitation repeats the address that its sender opened.
		for _, ip := range lanAddresses() {
			fmt.Fprintf(stdout, "To invite others on your network, open http://%s:%d\n", ip, srv.Addr().Port)
		}
	}
	if !page.Built() {
		log.Warn("browsers cannot play until you run: " + page.BuildCommand)
	}
	<-ctx.Done()
	c.drain(patient, srv, log)
	return nil
}

func (c *Command) drain(ctx context.Context, srv *server.Server, log *slog.Logger) {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, c.Studio.DrainTimeout)
	defer cancel()
	log.Info("draining: another signal stops the server at once", "matches", srv.Stats().Matches, "timeout", c.Studio.DrainTimeout)
	if srv.Drain(ctx) != nil {
		log.Warn("stopping with matches still on: relayed ones may end, and refereed ones wait 30 s for a node")
	} else {
		log.Info("stopping")
	}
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
