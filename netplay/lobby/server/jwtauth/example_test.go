package jwtauth_test

import (
	"context"
	"fmt"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/retick/retick/netplay/lobby/server/jwtauth"
)

// A studio's backend issues a token, and its server checks it.
func Example() {
	ctx, secret := context.Background(), []byte("use 32 random bytes in place of these")
	check, _ := jwtauth.New(ctx, jwtauth.Config{Secret: secret, Audience: "sumo"})

	claims := jwt.MapClaims{"sub": "8123", "aud": "sumo", "exp": time.Now().Add(time.Hour).Unix()}
	token, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString(secret)
	account, err := check(ctx, token)
	fmt.Println(account.ID, err)
	// Output: 8123 <nil>
}
