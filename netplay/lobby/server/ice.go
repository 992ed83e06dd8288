package server

import (
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strconv"

	"github.com/pion/stun/v4"
	"golang.org/x/time/rate"

	"github.com/retick/retick/netplay/lobby/internal/wire"
)

// ice names the STUN server by the host that the client asked for. That name
// is known to work from where the client is; the server's own may be private.
func (s *Server) ice(r *http.Request) wire.ICE {
	host := (&url.URL{Host: r.Host}).Hostname()
	if s.cfg.Loopback || host == "" || host == "localhost" {
		host = loopbackIP
	}
	addr := net.JoinHostPort(host, strconv.Itoa(s.udp.LocalAddr().(*net.UDPAddr).Port))
	return wire.ICE{Servers: []wire.ICEServer{{URLs: []string{"stun:" + addr}}}, Loopback: s.cfg.Loopback}
}

func (s *Server) serveICE(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Access-Control-Allow-Origin", "*")
	_ = json.NewEncoder(w).Encode(s.ice(r)) // fails only when the client has gone
}

// serveSTUN answers binding requests until conn is closed. Source addresses
// can be forged, so its limit is on the total.
func serveSTUN(conn *net.UDPConn) {
	limit := rate.NewLimiter(stunRate, stunRate)
	buf := make([]byte, maxSTUNRequest)
	var request, response stun.Message
	for {
		n, from, err := conn.ReadFromUDPAddrPort(buf)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil || stun.Decode(buf[:n], &request) != nil || request.Type != stun.BindingRequest || !limit.Allow() {
			continue
		}
		mapped := stun.XORMappedAddress{IP: from.Addr().Unmap().AsSlice(), Port: int(from.Port())}
		if response.Build(stun.BindingSuccess, stun.NewTransactionIDSetter(request.TransactionID), &mapped) == nil {
			_, _ = conn.WriteToUDPAddrPort(response.Raw, from) // the client asks again
		}
	}
}
