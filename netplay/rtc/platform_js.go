package rtc

import (
	"syscall/js"

	"github.com/pion/webrtc/v4"

	"github.com/retick/retick/netplay"
)

func newAPI(cfg Config) *webrtc.API {
	var s webrtc.SettingEngine
	if cfg.Tune != nil {
		cfg.Tune(&s)
	}
	return webrtc.NewAPI(webrtc.WithSettingEngine(s))
}

// lossyBacklog is the most queued bytes at which the lossy lane takes another
// packet. A browser counts unsent bytes, but lowers the count late, so a bound
// of 0 would drop fresh inputs on an idle link. This much leaves in a datagram
// or two, and delays nothing behind it.
const lossyBacklog = 1 << 10

// listen sets the browser's handlers directly. pion's OnMessage starts a
// goroutine for each message, which may reorder the reliable lane, and its
// OnICECandidate rebuilds the line from fields that not all browsers have.
func (c *conn) listen() {
	c.on(c.pc.JSValue(), "onicecandidate", func(event js.Value) {
		if candidate := event.Get("candidate"); candidate.Truthy() {
			c.gathered(candidate.Get("candidate").String())
		}
	})
	uint8Array, arrayBuffer := js.Global().Get("Uint8Array"), js.Global().Get("ArrayBuffer")
	buf := make([]byte, netplay.MaxPacketSize+1)
	for lane, channel := range c.lanes {
		target := channel.JSValue()
		target.Set("binaryType", "arraybuffer")
		c.on(target, "onopen", func(js.Value) { c.laneOpened() })
		c.on(target, "onclose", func(js.Value) { c.fail(errClosed) })
		c.on(target, "onmessage", func(event js.Value) {
			data := event.Get("data")
			if !data.InstanceOf(arrayBuffer) {
				return
			}
			if n := js.CopyBytesToGo(buf, uint8Array.New(data)); n > netplay.MaxPacketSize {
				c.fail(errOversize)
			} else {
				c.arrived(netplay.Lane(lane), buf[:n])
			}
		})
	}
}

func (c *conn) on(target js.Value, property string, handle func(event js.Value)) {
	f := js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	})
	target.Set(property, f)
	c.cleanups = append(c.cleanups, func() {
		target.Set(property, js.Null())
		f.Release()
	})
}
