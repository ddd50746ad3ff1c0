package mcpproxy

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

const (
	mostPages   = 1000
	listingWait = 10 * time.Second
)

// catalog holds the output schemas of the tools that the server has listed.
type catalog struct {
	// listing is held while the proxy lists the tools itself.
	listing sync.Mutex

	mu sync.Mutex
	// schemas has nil for a tool that promises no structured content.
	schemas map[string]*schema
}

func (c *catalog) learn(page []byte) {
	for _, tool := range gjson.GetBytes(page, "tools").Array() {
		c.set(tool.Get("name").Str, newSchema(tool.Get("outputSchema").Raw))
	}
}

func (c *catalog) set(tool string, output *schema) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.schemas == nil {
		c.schemas = map[string]*schema{}
	}
	c.schemas[tool] = output
}

func (c *catalog) find(tool string) (*schema, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	output, isKnown := c.schemas[tool]
	return output, isKnown
}

func (c *catalog) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.schemas)
}

// outputSchema lists the tools if the client has not: it may check the result
// against a listing that it asks for afterwards, or has kept from another session.
func (p *proxy) outputSchema(ctx context.Context, tool string, meta jsontext.Value) *schema {
	p.tools.listing.Lock()
	defer p.tools.listing.Unlock()
	if output, isKnown := p.tools.find(tool); isKnown {
		return output
	}
	err := p.listTools(ctx, meta)
	if err != nil {
		p.notes.Printf("the server did not list its tools, so the result of %s may lack structuredContent: %v", tool, err)
	}
	output, _ := p.tools.find(tool)
	// One that is not listed costs one listing, but a server that was out of reach is asked again.
	if _, isOutOfReach := errors.AsType[*httpFailure](err); !isOutOfReach {
		p.tools.set(tool, output)
	}
	return output
}

// listTools repeats a call's _meta, where a protocol with no handshake has its version.
func (p *proxy) listTools(ctx context.Context, meta jsontext.Value) error {
	ctx, stop := context.WithTimeout(ctx, listingWait)
	defer stop()
	params := object{}
	if members, ok := decode(meta).(object); ok {
		delete(members, "progressToken")
		params["_meta"] = members
	}
	for range mostPages {
		page, err := p.askServer(ctx, methodList, params)
		if err != nil {
			return err
		}
		p.tools.learn(page)
		if params["cursor"] = gjson.GetBytes(page, "nextCursor").Str; params["cursor"] == "" {
			return nil
		}
	}
	return errors.New("the listing does not end")
}

// askServer makes a request of which the client sees nothing.
func (p *proxy) askServer(ctx context.Context, method string, params object) ([]byte, error) {
	id, err := jsonrpc.MakeID("benchcol-" + rand.Text())
	if err != nil {
		return nil, err
	}
	answered := make(chan *jsonrpc.Response, 1)
	p.expect(id, func(response *jsonrpc.Response) error {
		answered <- response
		return nil
	})
	if err := p.server.Write(ctx, &jsonrpc.Request{ID: id, Method: method, Params: jsonvalue.Encode(params)}); err != nil {
		return nil, err
	}
	select {
	case response := <-answered:
		return response.Result, response.Error
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
