package cluster

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/netplay/lobby/server/internal/worlds"
)

func TestSilenceCountsOnlyWhileThisNodeIsSteady(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, toy := New("self"), worlds.Build{Name: "toy"}
		pass := func(seconds int) {
			for range seconds {
				n.Hear(Heartbeat{Node: "self"})
				time.Sleep(time.Second)
			}
		}
		want := func(running bool, when string) {
			t.Helper()
			if n.Running("other") != running {
				t.Errorf("%s, Running is %t", when, !running)
			}
		}
		pass(2)
		if !n.Running("unheard") || n.Hosting("unheard") {
			t.Error("a node that was never heard must lose its lines before its sockets")
		}
		other := Heartbeat{Node: "other", URL: "http://b", Worlds: []worlds.Build{toy}}
		if !n.Hear(other) || n.Hear(other) || len(n.Hosts(toy)) != 1 || len(n.Live()) != 2 {
			t.Errorf("after meeting a node, the hosts are %v and the live ones %v", n.Hosts(toy), n.Live())
		}
		pass(4)
		want(true, "after 4 s")
		pass(1)
		want(false, "after 5 s")
		n.Interrupt()
		want(true, "after the store has failed")
		pass(5)
		want(false, "5 s later")
		time.Sleep(2 * time.Second)
		want(true, "while this node does not hear itself")

		urls := n.URLs()
		other.Stopping = true
		n.Hear(other)
		want(false, "once it has said that it stops")
		if len(urls) != 1 || len(n.URLs()) != 0 {
			t.Errorf("the URLs were %v, and are %v", urls, n.URLs())
		}
	})
}
