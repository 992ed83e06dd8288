// Package jwtauth signs players in with JSON Web Tokens, from a studio's own backend or from an
// identity provider.
package jwtauth

import (
	"cmp"
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/MicahParks/keyfunc/v3"
	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/time/rate"

	"github.com/retick/retick/netplay/lobby/server"
)

const (
	// leeway is how far the issuer's clock may be from this one.
	leeway = 30 * time.Second
	// minSecret is what RFC 7518 asks of HS256, in bytes.
	minSecret = 32
	// An unknown key's ID has the set fetched again, but no more often than this.
	refetchEvery = 10 * time.Second
	fetchTimeout = 5 * time.Second
)

var (
	sharedMethods = []string{"HS256", "HS384", "HS512"}
	publicMethods = []string{"RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"}
)

// Config says which tokens are good. It needs an Audience, and just one of Secret, PublicKey and JWKS.
// A token must have an expiry, and its subject is the account's ID.
type Config struct {
	// Secret is shared with the issuer, and has at least 32 bytes.
	Secret []byte
	// PublicKey is an RSA, ECDSA or Ed25519 key in PEM, as "openssl pkey -pubout" writes it.
	PublicKey []byte
	// JWKS is the address of the issuer's keys. They are fetched each hour, and when a token names a new one.
	JWKS string

	// Audience must be among a token's, so that one for another service is no good here.
	Audience string
	// Issuer, unless empty, must be the token's.
	Issuer string
	// NameClaim, unless empty, is the claim that holds the name which other players see.
	NameClaim string

	// Log hears of failures to fetch the keys. Nil means [slog.Default].
	Log *slog.Logger
}

// New returns the function for [server.Accounts]. It keeps the keys of a JWKS fresh until ctx ends.
func New(ctx context.Context, cfg Config) (func(context.Context, string) (server.Account, error), error) {
	if cfg.Audience == "" {
		return nil, errors.New("tokens need an audience, or those for the issuer's other services would do here too")
	}
	keys, methods, err := cfg.keys(ctx)
	if err != nil {
		return nil, err
	}
	parser := jwt.NewParser(jwt.WithValidMethods(methods), jwt.WithAudience(cfg.Audience), jwt.WithIssuer(cfg.Issuer), jwt.WithExpirationRequired(), jwt.WithLeeway(leeway))
	return func(ctx context.Context, token string) (account server.Account, err error) {
		claims := jwt.MapClaims{}
		if _, err := parser.ParseWithClaims(token, claims, keys(ctx)); err != nil {
			return account, err
		}
		if cfg.NameClaim != "" {
			account.Name, _ = claims[cfg.NameClaim].(string) // a player may have none
		}
		account.ID, err = claims.GetSubject()
		return account, err
	}, nil
}

// keys returns the methods that go with them too, so that a public key is never taken for a secret.
func (cfg Config) keys(ctx context.Context) (_ func(context.Context) jwt.Keyfunc, methods []string, err error) {
	switch secret, public, set := cfg.Secret != nil, cfg.PublicKey != nil, cfg.JWKS != ""; {
	case secret && !public && !set:
		if len(cfg.Secret) < minSecret {
			return nil, nil, fmt.Errorf("the tokens' secret has %d bytes: give it at least %d random ones", len(cfg.Secret), minSecret)
		}
		return always(cfg.Secret), sharedMethods, nil
	case public && !secret && !set:
		var key jwt.VerificationKey
		if block, _ := pem.Decode([]byte(strings.TrimPrefix(string(cfg.PublicKey), "\ufeff"))); block != nil {
			key, _ = x509.ParsePKIXPublicKey(block.Bytes)
		}
		if key == nil {
			return nil, nil, errors.New("the tokens' key is not a public key in PEM: make one with openssl pkey -pubout")
		}
		return always(key), publicMethods, nil
	case set && !secret && !public:
		keys, err := cfg.fetched(ctx)
		return keys, publicMethods, err
	}
	return nil, nil, errors.New("tokens are checked with a secret, a public key or a JWKS address: give just one")
}

func always(key jwt.VerificationKey) func(context.Context) jwt.Keyfunc {
	return func(context.Context) jwt.Keyfunc { return func(*jwt.Token) (any, error) { return key, nil } }
}

// fetched starts even if the issuer is down, since a server must be able to restart then.
func (cfg Config) fetched(ctx context.Context) (func(context.Context) jwt.Keyfunc, error) {
	u, err := url.Parse(cfg.JWKS)
	if err != nil || u.Host == "" || u.Scheme != "https" && !(u.Scheme == "http" && private(u.Hostname())) {
		return nil, fmt.Errorf("%q is not a JWKS address: it needs https, unless it is on this machine or a private network", cfg.JWKS)
	}
	set, err := keyfunc.NewDefaultOverrideCtx(ctx, []string{cfg.JWKS}, keyfunc.Override{
		HTTPTimeout: fetchTimeout, RateLimitWaitMax: fetchTimeout, RefreshUnknownKID: rate.NewLimiter(rate.Every(refetchEvery), 1),
		RefreshErrorHandlerFunc: func(string) func(context.Context, error) {
			return func(_ context.Context, err error) {
				cmp.Or(cfg.Log, slog.Default()).Warn("cannot fetch the keys for tokens", "reason", err)
			}
		},
	})
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) jwt.Keyfunc {
		return func(token *jwt.Token) (any, error) {
			key, err := set.KeyfuncCtx(ctx)(token)
			if known, _ := set.Storage().KeyReadAll(ctx); len(known) == 0 {
				return nil, server.ErrTryLater
			}
			return key, err
		}
	}, nil
}

// private reports whether the way to a host stays off the internet.
func private(host string) bool {
	addr, err := netip.ParseAddr(host)
	if err != nil {
		return !strings.Contains(host, ".") || strings.HasSuffix(host, ".local") || strings.HasSuffix(host, ".internal")
	}
	return addr.IsLoopback() || addr.IsPrivate()
}
