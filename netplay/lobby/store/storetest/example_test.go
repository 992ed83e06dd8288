//go:build !js

package storetest_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/retick/retick/netplay/lobby/server"
	"github.com/retick/retick/netplay/lobby/store"
	"github.com/retick/retick/netplay/lobby/store/storetest"
)

func Example() {
	dir, err := os.MkdirTemp("", "data")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	records, err := store.Open(context.Background(), store.Config{Dir: dir})
	if err != nil {
		log.Fatal(err)
	}
	defer records.Close()

	full := errors.New("the disk is full")
	broken := storetest.Intercept(records, func(_, _ string, _ []byte, _ func([]byte) error) error { return full })
	_, err = server.Listen(server.Config{Loopback: true, Store: broken})
	fmt.Println(errors.Is(err, full))
	// Output: true
}
