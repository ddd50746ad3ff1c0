package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"

	"github.com/benchcol/benchcol/replay/seam"
)

type object = map[string]any

var lookup, update, report = wrapped("lookupOrder"), wrapped("updateOrder"), wrapped("computeReport")

func wrapped(name string) func(context.Context, object) (any, error) {
	return seam.Tool(name, func(context.Context, object) (any, error) {
		appendLine("ran.log", name)
		return object{"live": name}, nil
	})
}

func main() {
	var err error
	switch os.Args[1] {
	case "once":
		work(context.Background())
	case "serve":
		err = http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			work(r.Context())
			fmt.Fprint(w, "done")
		}))
	case "child":
		err = seam.Serve(context.Background(), seam.Worker{Turn: func(context.Context, seam.Input) (any, error) {
			return "done", exec.Command(os.Args[0], "once").Run()
		}})
	}
	if err != nil {
		log.Fatal(err)
	}
}

func work(ctx context.Context) {
	seen := []any{}
	see := func(value any, err error) {
		if err != nil {
			value = "not run"
		}
		seen = append(seen, value)
	}
	if order := (object{"id": "A", "cents": 5}); os.Getenv("IDLE") == "" {
		see(lookup(ctx, object{"id": "A"}))
		decision, err := seam.Decide(ctx, "updateOrder", order)
		see(decision != nil && decision.Approved, err)
		see(update(ctx, order))
		see(report(ctx, object{}))
		see(seam.Value(ctx, "now", func() string { return "fresh" }))
	}
	line, _ := json.Marshal(seen)
	appendLine("seen.log", string(line))
}

func appendLine(name, line string) {
	file, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	fmt.Fprintln(file, line)
}
