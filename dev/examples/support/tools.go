package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/benchcol/benchcol/replay/seam"
)

type tool struct {
	Type        string         `json:"type"`
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Parameters  map[string]any `json:"parameters"`
	// bind reads the model's arguments, and returns the call to make.
	bind func(json.RawMessage) (func(context.Context) (any, error), error)
}

func (s *shop) tools() []tool {
	return []tool{
		newTool("lookupOrder", "Read an order.", s.lookupOrder, nil),
		newTool("refundOrder", "Pay an amount back.", s.refundOrder, map[string]string{"amountCents": "integer"}),
		newTool("updateAddress", "Change where an order goes.", s.updateAddress, map[string]string{"address": "string"}),
		newTool("createTicket", "Hand an order to a colleague.", s.createTicket, map[string]string{"topic": "string"}),
		newTool("sendReceipt", "E-mail the receipt to the customer.", s.sendReceipt, nil),
	}
}

// newTool describes a tool that takes an orderId and the further arguments
// given, by name and JSON type.
func newTool[A, R any](name, description string, fn func(context.Context, A) (R, error), further map[string]string) tool {
	fn = seam.Tool(name, fn) // the one line that benchcol adds to the tools

	properties := map[string]any{"orderId": map[string]string{"type": "string"}}
	for key, kind := range further {
		properties[key] = map[string]string{"type": kind}
	}
	return tool{
		Type: "function", Name: name, Description: description,
		Parameters: map[string]any{"type": "object", "properties": properties, "required": slices.Sorted(maps.Keys(properties))},
		bind: func(input json.RawMessage) (func(context.Context) (any, error), error) {
			var args A
			if err := json.Unmarshal(input, &args); err != nil {
				return nil, fmt.Errorf("arguments of %s: %w", name, err)
			}
			return func(ctx context.Context) (any, error) { return fn(ctx, args) }, nil
		},
	}
}
