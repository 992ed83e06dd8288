package results

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAWebhookCountsOnlyWhenTheBackendHasTakenIt(t *testing.T) {
	secret, other := "whsec_"+strings.Repeat("abcd", 8), strings.Repeat("efgh", 8)
	var taken []string
	receiver, _ := Receiver(secret, func(_ context.Context, m Match) error {
		if m.ID == "BAD" {
			return errors.New("no database")
		}
		taken = append(taken, m.ID+m.Players[0].Name)
		return nil
	})
	mux := http.NewServeMux()
	mux.Handle("/results", receiver)
	mux.Handle("/moved", http.RedirectHandler("/home", http.StatusFound))
	mux.HandleFunc("/home", func(http.ResponseWriter, *http.Request) {})
	// This is what the manual tells a backend with no library to do.
	mux.HandleFunc("/by-hand", func(w http.ResponseWriter, r *http.Request) {
		key, _ := base64.StdEncoding.DecodeString(other)
		mac := hmac.New(sha256.New, key)
		fmt.Fprintf(mac, "%s.%s.", r.Header.Get("webhook-id"), r.Header.Get("webhook-timestamp"))
		io.Copy(mac, r.Body)
		if r.Header.Get("webhook-signature") != "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)) {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	backend := httptest.NewServer(mux)
	defer backend.Close()
	for _, c := range []struct{ path, secret, id, want string }{
		{"/results", secret, "A", "<nil>"}, {"/results", other, "B", "401"}, {"/results", secret, "BAD", "500"}, {"/moved", secret, "C", "302"}, {"/by-hand", other, "D", "<nil>"},
	} {
		hook, _ := Webhook(backend.URL+c.path, c.secret)
		if err := hook(t.Context(), Match{ID: c.id, Players: []Player{{Name: "<Zoë>"}}}); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%+v gave %v", c, err)
		}
	}
	if fmt.Sprint(taken) != "[A<Zoë>]" {
		t.Errorf("the backend took %q", taken)
	}
	for _, bad := range [][2]string{{backend.URL, "abcd"}, {backend.URL, strings.Repeat("!", 40)}, {"example.com", secret}} {
		if _, err := Webhook(bad[0], bad[1]); err == nil {
			t.Errorf("%q was taken", bad)
		}
	}
}
