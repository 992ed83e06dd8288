package load

import (
	"context"
	"io"
	"net"
	"net/http"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
)

// spreadSources has the players of a server on this machine come from many
// loopback addresses, so that its limits on each client can stay as they are.
// Only Linux has those addresses.
func spreadSources(server string, players int) {
	if runtime.GOOS != "linux" || !strings.HasPrefix(server, "http://127.") && !strings.HasPrefix(server, "http://localhost") {
		return
	}
	var dials atomic.Int64
	http.DefaultTransport.(*http.Transport).DialContext = func(ctx context.Context, _, addr string) (net.Conn, error) {
		n := dials.Add(1) % int64(max(players/16, 64))
		from := &net.TCPAddr{IP: net.IPv4(127, 1, byte(n>>8), byte(n))}
		return (&net.Dialer{LocalAddr: from}).DialContext(ctx, "tcp4", addr)
	}
}

var residentLine = regexp.MustCompile(`(?m)^process_resident_memory_bytes (\S+)$`)

// memoryMB returns 0 for a server whose metrics are out of reach.
func memoryMB(ctx context.Context, server string) float64 {
	request, _ := http.NewRequestWithContext(ctx, "GET", server+"/metrics", nil) // ParseServer made the URL
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	metrics, _ := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	if match := residentLine.FindSubmatch(metrics); match != nil {
		bytes, _ := strconv.ParseFloat(string(match[1]), 64)
		return float64(int(bytes / 1e6))
	}
	return 0
}
