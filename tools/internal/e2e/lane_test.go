//go:build e2e

package e2e

import (
	"slices"
	"testing"
)

// countPackets follows a page's lossy lane, which reads bufferedAmount once for each packet
// that it is offered. After ten with no answer it leaves some out on purpose, as it must
// whenever the other page's thread is held up. Those are counted apart.
const countPackets = `{
	window.lane = {Offered: 0, Sent: 0, ToSilence: 0};
	let unanswered = 0;
	const channel = RTCDataChannel.prototype, {send} = channel, {createDataChannel} = RTCPeerConnection.prototype;
	const queued = Object.getOwnPropertyDescriptor(channel, "bufferedAmount").get;
	Object.defineProperty(channel, "bufferedAmount", {get() {
		if (!this.ordered) ++unanswered <= 10 ? lane.Offered++ : lane.ToSilence++;
		return queued.call(this);
	}});
	channel.send = function (data) {
		if (!this.ordered && unanswered <= 10) lane.Sent++;
		send.call(this, data);
	};
	RTCPeerConnection.prototype.createDataChannel = function (...args) {
		const made = createDataChannel.apply(this, args);
		made.addEventListener("message", () => unanswered = 0);
		return made;
	};
}`

// A browser reports its send queue late, and a lane that trusts the figure drops
// fresh inputs.
func TestBrowserLosesNoPackets(t *testing.T) {
	s, b := serve(t), newBrowser(t)
	open := func(name, query string) page {
		p := b.blank(name)
		_, err := p.timed().EvalOnNewDocument(countPackets)
		check(t, err)
		p.visit(s.url + "/?status&ready&name=" + name + "&" + query)
		return p
	}
	ann := open("Ann", creating(plainDuel))
	bo := open("Bo", "room="+ann.onScreen("room").Room)
	pages := [...]page{ann, bo}
	for _, p := range pages {
		p.playing()
		p.tap(showStats)
	}
	// Each change of input sends a packet on three ticks in a row.
	end := ann.now().Match.Confirmed + 8*tickRate
	if !eventually(patience, func() bool {
		ann.tap(attack)
		bo.tap(attack)
		return ann.now().Match.Confirmed > end
	}) {
		t.Fatal("the match stood still")
	}
	for i, p := range pages {
		var losses []float64
		for _, s := range pages[1-i].seen() {
			if loss, shown := s.loss(); shown {
				losses = append(losses, loss)
			}
		}
		if len(losses) < 10 {
			t.Fatalf("the loss from %s was shown only %d times", p.name, len(losses))
		}
		lane := evaluate[struct{ Offered, Sent, ToSilence int }](p.tab, "lane")
		t.Logf("from %s: %+v, and at most %.1f%% loss in %d readings", p.name, lane, slices.Max(losses), len(losses))
		if lane.Offered < 100 || lane.Sent != lane.Offered || lane.ToSilence == 0 && slices.Max(losses) > 0 {
			t.Errorf("%s lost packets on a lossless link", p.name)
		}
	}
}
