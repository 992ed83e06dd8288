//go:build !js

package server_test

import (
	"fmt"
	"log"
	"net/http"

	"github.com/retick/retick/netplay/lobby/server"
)

func Example() {
	// To host on a network, use Config{Addr: ":8080"}.
	srv, err := server.Listen(server.Config{Loopback: true})
	if err != nil {
		log.Fatal(err)
	}
	defer srv.Close()

	response, err := http.Get(srv.URL() + "/healthz")
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
	fmt.Println(response.Status)
	// Output: 200 OK
}
