package jwtauth

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/retick/retick/netplay/lobby/server"
)

func sign(method jwt.SigningMethod, key any, id string, changes jwt.MapClaims) string {
	claims := jwt.MapClaims{"sub": "42", "aud": "game", "iss": "studio", "exp": time.Now().Add(time.Hour).Unix(), "nick": "Ada"}
	for name, value := range changes {
		claims[name] = value
		if value == nil {
			delete(claims, name)
		}
	}
	token := jwt.NewWithClaims(method, claims)
	token.Header["kid"] = id
	text, _ := token.SignedString(key)
	return text
}

func keySet(id string, key ed25519.PublicKey) string {
	return fmt.Sprintf(`{"keys":[{"kty":"OKP","crv":"Ed25519","kid":%q,"x":%q}]}`, id, base64.RawURLEncoding.EncodeToString(key))
}

func TestOnlyGoodTokensPass(t *testing.T) {
	public, private, _ := ed25519.GenerateKey(nil)
	_, forger, _ := ed25519.GenerateKey(nil)
	der, _ := x509.MarshalPKIXPublicKey(public)
	inPEM := pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der})
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, keySet("a", public)) }))
	defer issuer.Close()
	secret := bytes.Repeat([]byte("s"), 32)
	for name, c := range map[string]struct {
		Config
		method     jwt.SigningMethod
		key, other any
	}{
		"secret":        {Config{Secret: secret}, jwt.SigningMethodHS256, secret, []byte("another")},
		"key":           {Config{PublicKey: inPEM}, jwt.SigningMethodEdDSA, private, forger},
		"Notepad's key": {Config{PublicKey: append([]byte("\ufeff"), bytes.ReplaceAll(inPEM, []byte("\n"), []byte("\r\n"))...)}, jwt.SigningMethodEdDSA, private, forger},
		"set":           {Config{JWKS: issuer.URL}, jwt.SigningMethodEdDSA, private, forger},
	} {
		c.Audience, c.Issuer, c.NameClaim = "game", "studio", "nick"
		check, err := New(t.Context(), c.Config)
		if err != nil {
			t.Fatal(name, err)
		}
		if got, err := check(t.Context(), sign(c.method, c.key, "a", nil)); err != nil || got != (server.Account{ID: "42", Name: "Ada"}) {
			t.Errorf("%s: a good token gave %+v, %v", name, got, err)
		}
		for fault, token := range map[string]string{
			"expired":                    sign(c.method, c.key, "a", jwt.MapClaims{"exp": time.Now().Add(-time.Minute).Unix()}),
			"endless":                    sign(c.method, c.key, "a", jwt.MapClaims{"exp": nil}),
			"early":                      sign(c.method, c.key, "a", jwt.MapClaims{"nbf": time.Now().Add(time.Minute).Unix()}),
			"for another audience":       sign(c.method, c.key, "a", jwt.MapClaims{"aud": "shop"}),
			"for no audience":            sign(c.method, c.key, "a", jwt.MapClaims{"aud": nil}),
			"from another issuer":        sign(c.method, c.key, "a", jwt.MapClaims{"iss": "rival"}),
			"forged":                     sign(c.method, c.other, "a", nil),
			"unsigned":                   sign(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, "a", nil),
			"signed with the public key": sign(jwt.SigningMethodHS256, inPEM, "a", nil),
			"no token":                   "a.b.c",
		} {
			if _, err := check(t.Context(), token); token == "" || err == nil || errors.Is(err, server.ErrTryLater) {
				t.Errorf("%s: one that is %s gave %v", name, fault, err)
			}
		}
	}
}

func TestAnIssuerThatIsDownIsNoFaultOfThePlayers(t *testing.T) {
	public, private, _ := ed25519.GenerateKey(nil)
	var up atomic.Bool
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if up.Load() {
			fmt.Fprint(w, keySet("a", public))
		}
	}))
	defer issuer.Close()
	cfg, token := Config{JWKS: issuer.URL, Audience: "game", Log: slog.New(slog.DiscardHandler)}, sign(jwt.SigningMethodEdDSA, private, "a", nil)
	early, _ := New(t.Context(), cfg)
	late, _ := New(t.Context(), cfg)
	if _, err := early(t.Context(), token); !errors.Is(err, server.ErrTryLater) {
		t.Errorf("while it is down a token gives %v", err)
	}
	up.Store(true)
	if _, err := late(t.Context(), token); err != nil {
		t.Errorf("once it is up a token gives %v", err)
	}
}

func TestUnsafeSettingsAreRefused(t *testing.T) {
	secret := bytes.Repeat([]byte("s"), 32)
	for _, cfg := range []Config{
		{Secret: secret}, {Audience: "a"}, {Audience: "a", Secret: secret[1:]}, {Audience: "a", PublicKey: secret},
		{Audience: "a", Secret: secret, JWKS: "http://localhost"}, {Audience: "a", JWKS: "http://keys.invalid/"},
	} {
		if _, err := New(t.Context(), cfg); err == nil {
			t.Errorf("%+v was taken", cfg)
		}
	}
}
