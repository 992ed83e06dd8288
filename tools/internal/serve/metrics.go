package serve

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/retick/retick/netplay/lobby/server"
)

// metrics serves a server's figures, and the process's, to Prometheus.
func metrics(srv *server.Server) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		prometheus.CollectorFunc(func(out chan<- prometheus.Metric) { collect(srv.Stats(), out) }),
	)
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 2})
}

func collect(stats server.Stats, out chan<- prometheus.Metric) {
	add := func(name, help string, kind prometheus.ValueType, value float64, labels prometheus.Labels) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("retick_"+name, help, nil, labels), kind, value)
	}
	for state, rooms := range map[string]int{"waiting": stats.WaitingRooms, "playing": stats.PlayingRooms, "searching": stats.SearchingRooms} {
		add("rooms", "Open rooms. Each is counted by one node.", prometheus.GaugeValue, float64(rooms), prometheus.Labels{"state": state})
	}
	for reason, count := range stats.Refusals {
		add("refusals_total", "Clients and messages turned away.", prometheus.CounterValue, float64(count), prometheus.Labels{"reason": reason})
	}
	add("sockets", "Open WebSockets.", prometheus.GaugeValue, float64(stats.Sockets), nil)
	add("ranked_matches_total", "Ranked results stored.", prometheus.CounterValue, float64(stats.RankedMatches), nil)
	add("results_waiting", "Results that the webhook has yet to take, in the whole service.", prometheus.GaugeValue, float64(stats.WaitingResults), nil)
	add("referee_matches", "Matches that this node referees.", prometheus.GaugeValue, float64(stats.Matches), nil)
	add("referee_takeovers_total", "Matches taken over from an earlier referee.", prometheus.CounterValue, float64(stats.Takeovers), nil)
	add("referee_abandoned_total", "Matches that a referee could not go on with.", prometheus.CounterValue, float64(stats.AbandonedMatches), nil)
	add("referee_floods_total", "Links cut for sending too much.", prometheus.CounterValue, float64(stats.Floods), nil)
	add("store_errors_total", "Times that the store could not be used.", prometheus.CounterValue, float64(stats.StoreErrors), nil)
	add("world_lines", "Running lines of worlds.", prometheus.GaugeValue, float64(stats.Lines), nil)
	add("world_heroes", "Heroes in those lines.", prometheus.GaugeValue, float64(stats.Heroes), nil)
	add("world_saves_total", "Saves of heroes stored.", prometheus.CounterValue, float64(stats.HeroSaves), nil)
	add("world_panics_total", "Lines stopped by a panic in their rules.", prometheus.CounterValue, float64(stats.LinePanics), nil)
	add("world_busy_seconds_total", "Time that lines have taken to run.", prometheus.CounterValue, stats.LineTime.Seconds(), nil)
	add("relay_allocations", "Open TURN allocations.", prometheus.GaugeValue, float64(stats.Allocations), nil)
	add("relay_bytes_total", "Bytes that TURN clients have sent to peers.", prometheus.CounterValue, float64(stats.RelayedBytes), nil)
	collectReports(stats.Reports, out)
}

func collectReports(stats server.ReportStats, out chan<- prometheus.Metric) {
	var labels prometheus.Labels
	count := func(name, help string, value float64) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("retick_"+name, help, nil, labels), prometheus.CounterValue, value)
	}
	spread := func(name, help string, h server.Histogram) {
		out <- prometheus.MustNewConstHistogram(prometheus.NewDesc("retick_"+name, help, nil, labels), h.Count, h.Sum, h.AtMost)
	}
	count("reports_ignored_total", "Reports that were repeats, of no recent match, or over a limit.", float64(stats.Ignored))
	count("desync_reports_total", "Desync reports stored.", float64(stats.DesyncReports))
	for reason, failures := range stats.Failures {
		labels = prometheus.Labels{"reason": reason}
		count("match_failures_total", "Reported matches that failed to connect, or ended with an error.", float64(failures))
	}
	for route, r := range stats.Routes {
		labels = prometheus.Labels{"route": route}
		count("match_reports_total", "Matches reported. Each player's machine reports for itself.", float64(r.Matches))
		count("match_desynced_total", "Reported matches that had a desync.", float64(r.Desynced))
		count("match_desyncs_total", "Desyncs in reported matches.", float64(r.Desyncs))
		count("match_played_seconds_total", "Time in play of reported matches.", r.PlayedSeconds)
		count("match_stalled_seconds_total", "Time that reported matches stood still.", r.StalledSeconds)
		spread("match_round_trip_seconds", "A match's mean round trip, on its worst link.", r.RoundTrip)
		spread("match_jitter_seconds", "A match's mean jitter, on its worst link.", r.Jitter)
		spread("match_loss_ratio", "A match's share of packets lost, on its worst link.", r.Loss)
		spread("match_rollback_mean_ticks", "The mean depth of a match's rollbacks.", r.MeanDepth)
		spread("match_rollback_max_ticks", "The depth of a match's deepest rollback.", r.MaxDepth)
		spread("match_stalled_ratio", "The share of a match's time that it stood still.", r.Stalled)
	}
}

// proxyHeaders are those that a reverse proxy or a tunnel adds.
var proxyHeaders = []string{"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip"}

// onlyLocal serves the requests that were made on this machine.
func onlyLocal(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !isLocal(r) {
			http.Error(w, "the metrics are for the server's own machine, at localhost: to read them from another, give the server --metrics ADDR", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// isLocal looks beyond the sender's address, because a proxy on this machine brings the whole
// internet to loopback. Its requests name the public host, or have its headers.
func isLocal(r *http.Request) bool {
	from, _ := netip.ParseAddrPort(r.RemoteAddr)
	host := (&url.URL{Host: r.Host}).Hostname()
	asked, _ := netip.ParseAddr(host)
	proxied := slices.ContainsFunc(proxyHeaders, func(name string) bool { return r.Header[name] != nil })
	return from.Addr().IsLoopback() && (host == "localhost" || asked.IsLoopback() || asked.IsUnspecified()) && !proxied
}

// serveMetrics serves /metrics alone, to all who can reach an address, until it is closed.
func serveMetrics(addr string, metrics http.Handler) (*http.Server, error) {
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("cannot serve --metrics: %w", err)
	}
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", metrics)
	srv := &http.Server{
		Addr: listener.Addr().String(), Handler: routes,
		ReadTimeout: 10 * time.Second, WriteTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 16 << 10,
	}
	go srv.Serve(listener)
	return srv, nil
}
