package results_test

import (
	"context"
	"fmt"
	"net/http/httptest"

	"github.com/retick/retick/netplay/lobby/server/results"
)

// A backend rewards each match once, however often it comes.
func Example() {
	const secret = "bWFrZSB5b3VyIG93biwgb2YgcmFuZG9tIGJ5dGVz"
	rewarded := map[string]bool{} // in earnest, a table in the transaction of the reward
	receiver, _ := results.Receiver(secret, func(_ context.Context, match results.Match) error {
		if !rewarded[match.ID] {
			rewarded[match.ID] = true
			fmt.Println("a coin for", match.Players[0].Name)
		}
		return nil
	})
	backend := httptest.NewServer(receiver)
	defer backend.Close()

	send, _ := results.Webhook(backend.URL, secret) // for server.Config.Result
	for range 2 {
		_ = send(context.Background(), results.Match{ID: "M1", Players: []results.Player{{Name: "Ada", Outcome: results.Won}}})
	}
	// Output: a coin for Ada
}
