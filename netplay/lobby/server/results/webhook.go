package results

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

const (
	// minSecret is 24 bytes in base64, the least that Standard Webhooks allows.
	minSecret = 32
	// maxBody is far more than a match of eight takes.
	maxBody = 64 << 10
)

func newSigner(secret string) (*webhooks.Webhook, error) {
	signer, err := webhooks.NewWebhook(secret)
	if err != nil || len(strings.TrimPrefix(secret, "whsec_")) < minSecret {
		return nil, errors.New("a webhook's secret is 24 or more random bytes in base64: make one with openssl rand -base64 32")
	}
	return signer, nil
}

// Webhook returns a hook that posts each match to an address as JSON, and takes any 2xx status as
// done. It signs as Standard Webhooks (standardwebhooks.com) does, so a backend in any language can
// check it with a library. The secret is 24 or more random bytes in base64, with or without "whsec_".
func Webhook(address, secret string) (Hook, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("a webhook needs an address like https://example.com/results")
	}
	signer, err := newSigner(secret)
	if err != nil {
		return nil, err
	}
	// A redirect turns a POST into a GET, whose 200 would lose the result.
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return func(ctx context.Context, match Match) error {
		body, badBody := json.Marshal(match)
		now := time.Now()
		signature, badSignature := signer.Sign(match.ID, now, body)
		request, badRequest := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
		if err := errors.Join(badBody, badSignature, badRequest); err != nil {
			return err
		}
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set(webhooks.HeaderWebhookID, match.ID)
		request.Header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
		request.Header.Set(webhooks.HeaderWebhookSignature, signature)
		response, err := client.Do(request)
		if err != nil {
			return fmt.Errorf("cannot reach the webhook: %w", errors.Unwrap(err)) // without the address, which may hold a secret
		}
		defer response.Body.Close()
		if response.StatusCode/100 != 2 {
			return fmt.Errorf("the webhook answered %d", response.StatusCode)
		}
		return nil
	}, nil
}

// Receiver is the other end of [Webhook], for a backend in Go. It answers 401 to a request that is
// not signed with the secret or is over 5 minutes old, and 500 if the hook fails.
func Receiver(secret string, hook Hook) (http.Handler, error) {
	signer, err := newSigner(secret)
	if err != nil {
		return nil, err
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var match Match
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
		switch {
		case err != nil || signer.Verify(body, r.Header) != nil:
			http.Error(w, "the signature is missing, wrong or too old", http.StatusUnauthorized)
		case json.Unmarshal(body, &match) != nil:
			http.Error(w, "that is not a match", http.StatusBadRequest)
		case hook(r.Context(), match) != nil:
			http.Error(w, "cannot take the match yet", http.StatusInternalServerError)
		}
	}), nil
}
