package link

import (
	"net"

	"github.com/retick/retick/netplay/rtc"
)

// share is never called in a page, which cannot listen.
func share([]net.PacketConn) func(*rtc.Settings) { return nil }
