//go:build !js

package serve

import (
	"bufio"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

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
