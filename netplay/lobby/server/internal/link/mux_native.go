//go:build !js

package link

import (
	"io"
	"net"
	"time"

	"github.com/pion/ice/v4"
	"github.com/pion/logging"
	"github.com/pion/webrtc/v4"

	"github.com/retick/retick/netplay/rtc"
)

// share returns the settings with which any number of connections use the same sockets.
func share(sockets []net.PacketConn) func(*rtc.Settings) {
	quiet := &logging.DefaultLoggerFactory{Writer: io.Discard}
	var muxes []ice.UDPMux
	for _, socket := range sockets {
		muxes = append(muxes, ice.NewUDPMuxDefault(ice.UDPMuxParams{UDPConn: socket, Logger: quiet.NewLogger("")}))
	}
	mux := ice.NewMultiUDPMuxDefault(muxes...)
	return func(settings *rtc.Settings) {
		settings.SetICEUDPMux(mux)
		settings.SetNetworkTypes([]webrtc.NetworkType{webrtc.NetworkTypeUDP4, webrtc.NetworkTypeUDP6})
		settings.SetICEMulticastDNSMode(ice.MulticastDNSModeDisabled)
		// Lines and referees have their own timeouts for a silent player.
		settings.SetICETimeouts(10*time.Second, 20*time.Second, 2500*time.Millisecond)
	}
}
