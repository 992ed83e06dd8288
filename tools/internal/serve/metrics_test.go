//go:build !js

package serve

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/tools/internal/site"
)

func TestMetricsAreNotForTheInternet(t *testing.T) {
	c := parse(t, "--listen", ":0", "--metrics", ":0", "--loopback", "--data", t.TempDir(), "--web", t.TempDir())
	ctx, stop := context.WithCancel(t.Context())
	printed, out := io.Pipe()
	go func() {
		out.CloseWithError(c.run(ctx, ctx, Service{Page: site.Find}, out, slog.New(slog.NewTextHandler(out, nil))))
	}()
	var urls []string
	for lines := bufio.NewScanner(printed); len(urls) < 2; {
		if !lines.Scan() {
			t.Fatal(lines.Err())
		}
		urls = append(urls, regexp.MustCompile(`http://127[\d.:]+`).FindAllString(lines.Text(), 1)...)
	}
	ended := make(chan struct{})
	go func() { io.Copy(io.Discard, printed); close(ended) }()
	defer func() { stop(); <-ended }()

	private, public := urls[0], urls[1]
	for _, c := range []struct {
		url, host, header string
		served            bool
	}{
		{public, "", "", true},
		{public, "localhost:8080", "", true},
		{public, "play.example.com", "", false},
		{public, "", "X-Forwarded-For", false},
		{public, "", "X-Real-IP", false},
		{private, "node.internal", "X-Forwarded-For", true},
	} {
		request, _ := http.NewRequest("GET", c.url+"/metrics", nil)
		request.Host = c.host
		if c.header != "" {
			request.Header.Set(c.header, "192.0.2.1")
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if served := strings.Contains(string(body), `retick_refusals_total{reason="busy"} 0`); served != c.served || (response.StatusCode == http.StatusOK) != served {
			t.Errorf("%+v: %s %.200s", c, response.Status, body)
		}
	}
	// This comes from 192.0.2.1.
	if isLocal(httptest.NewRequest("GET", "http://localhost/metrics", nil)) {
		t.Error("another machine is served if it asks for localhost")
	}
}

// scrape returns a new server's metrics.
func scrape(t *testing.T) string {
	srv, err := server.Listen(server.Config{Loopback: true})
	if err != nil {
		t.Fatal(err)
	}
	defer srv.Close()
	response := httptest.NewRecorder()
	metrics(srv).ServeHTTP(response, httptest.NewRequest("GET", "/metrics", nil))
	return response.Body.String()
}

func TestTheDashboardAndTheManualNameEveryMetricAndNoOther(t *testing.T) {
	type query struct{ Expr, Query, LegendFormat string }
	var dashboard struct {
		Templating struct{ List []query }
		Panels     []struct{ Targets []query }
	}
	file, _ := os.ReadFile("../../../docs/dashboard.json")
	if err := json.Unmarshal(file, &dashboard); err != nil {
		t.Fatal(err)
	}
	queries := dashboard.Templating.List
	for _, panel := range dashboard.Panels {
		queries = append(queries, panel.Targets...)
	}
	scraped, shown := scrape(t), map[string]bool{}
	names, labels := regexp.MustCompile(`\b(?:retick|go|process)_\w+`), regexp.MustCompile(`(\w+)=~|by \((\w+)\)|\{\{(\w+)|, (\w+)\)$`)
	for _, q := range queries {
		for _, name := range names.FindAllString(q.Expr+q.Query, -1) {
			shown[strings.TrimSuffix(name, "_bucket")] = true
			series := regexp.MustCompile(`(?m)^` + name + `[{ ].*`).FindString(scraped)
			if series == "" {
				t.Errorf("the dashboard names %s, which the server does not have", name)
			}
			for _, found := range labels.FindAllStringSubmatch(q.LegendFormat+q.Expr+q.Query, -1) {
				// Prometheus itself adds these two.
				if label := strings.Join(found[1:], ""); label != "job" && label != "instance" && !strings.Contains(series, label+`="`) {
					t.Errorf("the dashboard gives %s the label %s", name, label)
				}
			}
		}
	}
	manual, _ := os.ReadFile("../../../docs/field.md")
	for _, found := range regexp.MustCompile(`# TYPE retick_(\w+)`).FindAllStringSubmatch(scraped, -1) {
		if name := found[1]; !shown["retick_"+name] || !strings.Contains(string(manual), "`"+name+"`") {
			t.Errorf("the dashboard or docs/field.md lacks %s", name)
		}
	}
}

func TestEachFigureOfTheReportsHasItsOwnMetric(t *testing.T) {
	of := func(sum float64) server.Histogram {
		return server.Histogram{AtMost: map[float64]uint64{0.5: 1, 1: 2}, Count: 3, Sum: sum}
	}
	stats := server.ReportStats{Ignored: 1, DesyncReports: 2, Failures: map[string]int64{"no-route": 3}, Routes: map[string]server.RouteStats{"relay": {
		Matches: 4, Desynced: 5, Desyncs: 6, PlayedSeconds: 7, StalledSeconds: 8,
		RoundTrip: of(9), Jitter: of(10), Loss: of(11), MeanDepth: of(12), MaxDepth: of(13), Stalled: of(14),
	}}}
	registry, response := prometheus.NewRegistry(), httptest.NewRecorder()
	registry.MustRegister(prometheus.CollectorFunc(func(out chan<- prometheus.Metric) { collectReports(stats, out) }))
	promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(response, httptest.NewRequest("GET", "/metrics", nil))
	for i, name := range []string{
		"reports_ignored_total", "desync_reports_total", "match_failures_total", "match_reports_total", "match_desynced_total", "match_desyncs_total",
		"match_played_seconds_total", "match_stalled_seconds_total", "match_round_trip_seconds_sum", "match_jitter_seconds_sum",
		"match_loss_ratio_sum", "match_rollback_mean_ticks_sum", "match_rollback_max_ticks_sum", "match_stalled_ratio_sum",
	} {
		if !regexp.MustCompile(fmt.Sprintf(`(?m)^retick_%s(\{.*\})? %d$`, name, i+1)).Match(response.Body.Bytes()) {
			t.Errorf("%s is not %d", name, i+1)
		}
	}
	if !strings.Contains(response.Body.String(), `retick_match_loss_ratio_bucket{route="relay",le="1"} 2`) {
		t.Errorf("the buckets are wrong in %s", response.Body)
	}
}
