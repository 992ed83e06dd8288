//go:build !js

package store_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/retick/retick/netplay/lobby/store"
)

// A Store goes in the Config of package server. Its folder serves one at a time.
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

	_, err = store.Open(context.Background(), store.Config{Dir: dir})
	fmt.Println(strings.ReplaceAll(err.Error(), dir, "DIR"))
	// Output: another server is using the data folder DIR: stop it, or give this one another folder
}
