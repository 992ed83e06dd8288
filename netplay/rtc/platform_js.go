package rtc

import (
	"sync/atomic"
	"syscall/js"
	"time"

	"github.com/retick/retick/netplay"
)

// lossyBacklog is the most queued bytes at which the lossy lane takes another
// packet. A browser counts unsent bytes, but lowers the count late, so a bound
// of 0 would drop fresh inputs on an idle link. This much leaves in a datagram
// or two, and delays nothing behind it.
const lossyBacklog = 1 << 10

// withheld thins out the lossy packets to a silent peer. Under half a second into
// a blackout a browser cuts its congestion window to one datagram. If that is full
// of lost packets, nothing leaves until a timer that doubles each time.
func withheld(unanswered uint32) bool { return unanswered > 10 && unanswered%7 != 0 }

// route is whether the chosen pair of candidates has a relay in it. Not every
// browser says when that changes, so it is asked now and then.
type route struct {
	relayed atomic.Bool
	askedAt atomic.Int64 // in Unix seconds
}

func (c *conn) relayed() bool {
	if now := time.Now().Unix(); c.route.askedAt.Swap(now) != now {
		var settle js.Func
		settle = js.FuncOf(func(_ js.Value, args []js.Value) any {
			settle.Release()
			if report := args[0]; report.Get("values").Truthy() { // else it is an error
				c.route.relayed.Store(usesRelay(report))
			}
			return nil
		})
		c.pc.Call("getStats").Call("then", settle, settle)
	}
	return c.route.relayed.Load()
}

// usesRelay reads an RTCStatsReport. Firefox marks the chosen pair itself, and
// the others name it in the transport's entry.
func usesRelay(report js.Value) bool {
	entries := js.Global().Get("Array").Call("from", report.Call("values"))
	for i := range entries.Length() {
		pair := entries.Index(i)
		if !pair.Get("selected").Truthy() {
			pair = report.Call("get", pair.Get("selectedCandidatePairId"))
		}
		for _, end := range [...]string{"localCandidateId", "remoteCandidateId"} {
			if !pair.Truthy() {
				break
			}
			if candidate := report.Call("get", pair.Get(end)); candidate.Truthy() && candidate.Get("candidateType").String() == "relay" {
				return true
			}
		}
	}
	return false
}

// listen starts no goroutine for a message, which might reorder the reliable lane.
func (c *conn) listen() {
	c.on(c.pc, "onicecandidate", func(event js.Value) {
		if candidate := event.Get("candidate"); candidate.Truthy() {
			c.gathered(candidate.Get("candidate").String())
		}
	})
	uint8Array, arrayBuffer := js.Global().Get("Uint8Array"), js.Global().Get("ArrayBuffer")
	buf := make([]byte, netplay.MaxPacketSize+1)
	for lane, channel := range c.lanes {
		target := channel.Value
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
