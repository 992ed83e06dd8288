package serve

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"time"

	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/netplay/lobby/server/jwtauth"
	"github.com/retick/retick/netplay/lobby/server/results"
	"github.com/retick/retick/tools/internal/admin"
)

// studio holds the flags of docs/shipping.md.
type studio struct {
	Game []string `placeholder:"NAME" help:"Give rooms and the relay only to these games, and to those that the server ranks. Default: ${games=any game}."`

	JWTSecret    string `name:"jwt-secret" xor:"jwt" placeholder:"TEXT" help:"Have players sign in with JWTs that are signed with this secret, of 32 bytes or more."`
	JWTKey       string `name:"jwt-key" xor:"jwt" type:"existingfile" placeholder:"FILE" help:"The same with this PEM public key."`
	JWKS         string `name:"jwks" xor:"jwt" placeholder:"URL" help:"The same with the keys at this address."`
	JWTAudience  string `name:"jwt-audience" placeholder:"TEXT" help:"The audience that a token must name."`
	JWTIssuer    string `name:"jwt-issuer" placeholder:"TEXT" help:"The issuer that a token must name. Default: any."`
	JWTNameClaim string `name:"jwt-name-claim" placeholder:"CLAIM" help:"The claim that holds the name which others see. Default: players choose."`
	AllowGuests  bool   `help:"Let players with no token in too."`

	Webhook       string `and:"webhook" placeholder:"URL" help:"Post each ranked result to this address, at least once."`
	WebhookSecret string `and:"webhook" placeholder:"TEXT" help:"Sign those with this secret: 24 or more random bytes in base64."`
	HistoryDays   int    `default:"30" placeholder:"N" help:"Keep ranked matches and their replays for so long. Default: ${default}."`
	HistoryMiB    int    `name:"history-mib" default:"256" placeholder:"N" help:"And keep no more than so much of them. Default: ${default}."`
	AdminToken    string `placeholder:"TEXT" help:"Take commands from retick admin with this secret, of 16 bytes or more. Default: take none."`

	LeastRevision map[string]int `placeholder:"GAME=N" mapsep:"," help:"Tell the players of a lower Game.Revision to update."`
	UpdateLink    string         `placeholder:"URL" help:"Where they can."`
	MaxRoundTrip  time.Duration  `default:"400ms" placeholder:"TIME" help:"The longest round trip between players whom a queue matches. Default: ${default}."`
	DrainTimeout  time.Duration  `default:"30m" placeholder:"TIME" help:"After SIGTERM, wait so long for the matches that need this node to end. Default: ${default}."`
}

func (s *studio) signsIn() bool { return s.JWTSecret != "" || s.JWTKey != "" || s.JWKS != "" }

func (s *studio) check() error {
	switch {
	case s.signsIn() && s.JWTAudience == "":
		return errors.New("tokens need --jwt-audience, or those for the issuer's other services would do here too")
	case !s.signsIn() && (s.JWTAudience != "" || s.JWTIssuer != "" || s.JWTNameClaim != "" || s.AllowGuests):
		return errors.New("to have players sign in, also give one of --jwt-secret, --jwt-key and --jwks")
	case s.AdminToken != "" && len(s.AdminToken) < admin.MinToken:
		return fmt.Errorf("--admin-token has %d bytes: give it at least %d random ones", len(s.AdminToken), admin.MinToken)
	case s.HistoryDays < 1 || s.HistoryDays > 36_500 || s.HistoryMiB < 1 || s.HistoryMiB > 1<<20:
		return errors.New("give --history-days 1 to 36500, and --history-mib 1 to 1048576")
	case s.MaxRoundTrip <= 0 || s.DrainTimeout < 0:
		return errors.New("--max-round-trip must be over 0, and --drain-timeout must not be negative")
	}
	return nil
}

// apply fills in its part of a server's configuration. Keys are kept fresh until ctx ends.
func (s *studio) apply(ctx context.Context, cfg *server.Config, log *slog.Logger) (err error) {
	cfg.Games, cfg.AnyGame = slices.Clone(cfg.Games), cfg.AnyGame && len(s.Game) == 0
	for _, name := range s.Game {
		cfg.Games = append(cfg.Games, server.Unranked(name))
	}
	cfg.HistoryAge, cfg.HistoryBytes = time.Duration(s.HistoryDays)*24*time.Hour, int64(s.HistoryMiB)<<20
	cfg.LeastRevision, cfg.UpdateLink, cfg.MaxRoundTrip = s.LeastRevision, s.UpdateLink, s.MaxRoundTrip
	if s.Webhook != "" {
		cfg.Result, err = results.Webhook(s.Webhook, s.WebhookSecret)
	}
	if err != nil || !s.signsIn() {
		return err
	}
	tokens := jwtauth.Config{JWKS: s.JWKS, Audience: s.JWTAudience, Issuer: s.JWTIssuer, NameClaim: s.JWTNameClaim, Log: log}
	if s.JWTSecret != "" {
		tokens.Secret = []byte(s.JWTSecret)
	}
	if s.JWTKey != "" {
		if tokens.PublicKey, err = os.ReadFile(s.JWTKey); err != nil {
			return fmt.Errorf("cannot use --jwt-key: %w", err)
		}
	}
	cfg.Accounts.AllowGuests = s.AllowGuests
	cfg.Accounts.Authenticate, err = jwtauth.New(ctx, tokens)
	return err
}
