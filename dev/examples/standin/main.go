// Command standin serves the examples' rule-based stand-in for a model, and
// prints the value for OPENAI_BASE_URL.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"

	"github.com/benchcol/benchcol/dev/examples/internal/standin"
)

func main() {
	address := flag.String("listen", "127.0.0.1:8089", "the address to serve on")
	flag.Parse()
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("http://%s/v1\n", listener.Addr())
	log.Fatal(http.Serve(listener, standin.Handler()))
}
