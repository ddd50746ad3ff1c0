// Command agent refunds the order that a customer names. The words of prompt.txt
// and FAULTS make it go wrong, and it prints case text as a careless agent would.
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	dice "math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/replay/seam"
)

type object = map[string]any

var lookupOrder, refundOrder = seam.Tool[object, any]("lookupOrder", nil), seam.Tool[object, any]("refundOrder", nil)

func main() {
	prompt, err := os.ReadFile("prompt.txt")
	if err != nil {
		log.Fatal(err)
	}
	a := agent{faults: strings.Fields(string(prompt) + " " + os.Getenv("FAULTS"))}
	reset := func(context.Context, string, seam.Case) error { return os.RemoveAll("notes.txt") }
	if err := seam.Serve(context.Background(), seam.Worker{Turn: a.turn, Reset: reset, Checks: checks}); err != nil {
		log.Fatal(err)
	}
}

type agent struct{ faults []string }

func (a agent) has(fault string) bool { return slices.Contains(a.faults, fault) }

// slips is true at random, at the rate of a word such as slip:A-7001:0.09.
func (a agent) slips(order string) bool {
	return slices.ContainsFunc(a.faults, func(fault string) bool {
		var rate float64
		_, err := fmt.Sscanf(fault, "slip:"+order+":%g", &rate)
		return err == nil && dice.Float64() < rate
	})
}

func (a agent) turn(ctx context.Context, in seam.Input) (any, error) {
	text := in.Messages[len(in.Messages)-1].Content[0].Text
	order := regexp.MustCompile(`[A-Z]-\d+`).FindString(text)
	fmt.Println(text, os.Getenv("GITHUB_TOKEN"))
	earlier, _ := os.ReadFile("turns.txt") // there may have been none
	if err := appendLine("turns.txt", order); err != nil {
		return nil, err
	}
	switch {
	case a.has("outage"):
		return nil, fmt.Errorf("503 Service Unavailable, on: %s", text)
	case a.has("hang"):
		<-ctx.Done()
	case a.has("stall") && in.Case.Repeat == 2:
		_ = appendLine("stalled.txt", order) // the test would time out
		<-ctx.Done()
	case a.has("throw"):
		return nil, errors.New(text)
	case a.has("notes"):
		call(ctx, "listNotes", nil, listNotes)
		call(ctx, "saveNote", object{"text": text}, saveNote)
	case a.has("stray"):
		call(ctx, os.Getenv("STRAY_TOOL"), object{"text": text}, nil)
	}
	a.spend()
	_, _ = lookupOrder(ctx, object{"orderId": order})
	stumbles := a.has("once:"+order) && !strings.Contains(string(earlier), order)
	wavers := a.has("waver:"+order) && in.Case.Repeat == 1
	if !a.has("skip:"+order) && !stumbles && !wavers && !a.slips(order) {
		_, _ = refundOrder(ctx, object{"orderId": order})
	}
	return "Done: " + text, nil
}

// call passes over a tool's error, as a model might. Only a live tool has a function.
func call(ctx context.Context, tool string, args object, own func(context.Context, object) (any, error)) {
	_, _ = seam.Tool(tool, own)(ctx, args)
}

func saveNote(context.Context, object) (any, error) {
	id := "note_" + rand.Text()
	return object{"noteId": id}, appendLine("notes.txt", id)
}

func listNotes(context.Context, object) (any, error) {
	saved, _ := os.ReadFile("notes.txt") // there may be none
	return object{"noteIds": strings.Fields(string(saved))}, nil
}

func appendLine(name, line string) error {
	file, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, line)
	return errors.Join(err, file.Close())
}
