package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/benchcol/benchcol/replay/seam"
)

type step struct {
	Do, Tool string
	Args     map[string]any
	Steps    []step
}

var (
	memory  int
	release = func() any { return nil }
)

func main() {
	if attempt(context.Background(), step{Tool: "computeReport"}) != "not run" {
		log.Fatal("a call before any job was answered")
	}
	if err := seam.Serve(context.Background(), seam.Worker{Turn: turn, Reset: reset, EndState: endState}); err != nil {
		log.Fatal(err)
	}
}

func turn(ctx context.Context, in seam.Input) (any, error) {
	var steps []step
	if err := json.Unmarshal([]byte(in.Messages[len(in.Messages)-1].Content[0].Text), &steps); err != nil {
		return nil, err
	}
	for _, s := range steps {
		seen, err := follow(ctx, s)
		if err != nil {
			return nil, err
		}
		note(seen)
	}
	return "done", nil
}

func follow(ctx context.Context, s step) (any, error) {
	switch s.Do {
	case "call":
		return attempt(ctx, s), nil
	case "raise":
		return call(ctx, s)
	case "parallel":
		var group sync.WaitGroup
		seen := make([]any, len(s.Steps))
		for i, inner := range s.Steps {
			group.Go(func() { seen[i] = attempt(ctx, inner) })
		}
		group.Wait()
		return seen, nil
	case "stream": // a Go tool streams through a callback, and returns its result
		var pieces []any
		last, err := seam.Tool(s.Tool, func(_ context.Context, args map[string]any) (any, error) {
			pieces = append(pieces, "working")
			return run(s.Tool, args)
		})(ctx, s.Args)
		if err != nil {
			return describe(err), nil
		}
		return append(pieces, last), nil
	case "value":
		return seam.Value(ctx, s.Tool, func() string { return "fresh" })
	case "signal":
		return ctx.Err() != nil, nil
	case "honour":
		return nil, ctx.Err()
	case "leave":
		// A write drops its context, and the rest keep it.
		if s.Tool == "updateOrder" {
			ctx = context.Background()
		}
		gate, ended := make(chan bool), make(chan any)
		go func() { <-gate; ended <- attempt(ctx, s) }()
		release = func() any { close(gate); return <-ended }
		return "left", nil
	case "delay":
		time.AfterFunc(500*time.Millisecond, func() { note(attempt(context.Background(), s)); os.Exit(0) })
		return "left", nil
	case "release":
		return release(), nil
	case "remember":
		memory++
		return memory, nil
	case "hang":
		time.Sleep(time.Hour)
	}
	panic("the agent failed")
}

func call(ctx context.Context, s step) (any, error) {
	return seam.Tool(s.Tool, func(_ context.Context, args map[string]any) (any, error) { return run(s.Tool, args) })(ctx, s.Args)
}

func run(name string, args map[string]any) (any, error) {
	appendLine("ran.log", name)
	if args["fail"] == true {
		return nil, errors.New("the real function failed")
	}
	return map[string]string{"live": name}, nil
}

func attempt(ctx context.Context, s step) any {
	result, err := call(ctx, s)
	if err != nil {
		return describe(err)
	}
	return result
}

func describe(err error) string {
	switch {
	case errors.Is(err, seam.ErrRefused):
		return "refused"
	case errors.Is(err, seam.ErrMiss):
		return "miss"
	case strings.Contains(err.Error(), "was not run"):
		return "not run"
	}
	return "error: " + err.Error()
}

func reset(_ context.Context, store string, next seam.Case) error {
	memory = 0
	note(fmt.Sprintf("reset %s %.4s %d", store, next.ID, next.Repeat))
	return nil
}

func endState(_ context.Context, touched []seam.Touched) (entities []seam.Entity, _ error) {
	note(touched)
	for _, t := range touched {
		if t.ID == "slow" {
			time.Sleep(time.Hour)
		}
		entities = append(entities, seam.Entity{Type: t.Type, ID: t.ID, Fields: map[string]any{"status": "held"}})
	}
	return entities, nil
}

func note(value any) {
	line, _ := json.Marshal(value)
	appendLine("seen.log", string(line))
}

func appendLine(name, line string) {
	file, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	fmt.Fprintln(file, line)
}
