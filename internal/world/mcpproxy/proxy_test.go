package mcpproxy

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/base/process"
)

// connect puts a proxy, whose world always gives this result, between the SDK's client and a server.
func connect(t *testing.T, server *mcp.Server, result string) *mcp.ClientSession {
	runner := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"tier":"captured","result":%s}`, result)
	}))
	t.Cleanup(runner.Close)
	clientEnd, toClient := mcp.NewInMemoryTransports()
	serverEnd, toServer := mcp.NewInMemoryTransports()
	_, err := server.Connect(t.Context(), serverEnd, nil)
	require.NoError(t, err)
	p := &proxy{world: newWorld(process.Runner{URL: runner.URL}), notes: log.New(io.Discard, "", 0)}
	ended := make(chan error)
	go func() { ended <- p.relayBetween(context.WithoutCancel(t.Context()), toClient, toServer) }()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(t.Context(), clientEnd, nil)
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.NoError(t, session.Close())
		assert.NoError(t, <-ended)
	})
	return session
}

func addTool[Output any](t *testing.T, server *mcp.Server, name string) {
	mcp.AddTool(server, &mcp.Tool{Name: name}, func(context.Context, *mcp.CallToolRequest, any) (_ *mcp.CallToolResult, output Output, _ error) {
		t.Errorf("%s ran", name)
		return nil, output, nil
	})
}

type names struct {
	Result []string `json:"result"`
}

func structuredContent(t *testing.T, session *mcp.ClientSession, tool string) any {
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool})
	require.NoError(t, err)
	return result.StructuredContent
}

func TestTheProxyListsEveryPageIfTheClientHasNot(t *testing.T) {
	for _, pagesSeen := range []int{0, 1} {
		server := mcp.NewServer(&mcp.Implementation{Name: "shop"}, &mcp.ServerOptions{PageSize: 1})
		addTool[any](t, server, "a")
		addTool[any](t, server, "b")
		addTool[names](t, server, "c")
		var listings int
		server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
			return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
				if method == methodList {
					listings++
				}
				return next(ctx, method, request)
			}
		})
		session := connect(t, server, `["x"]`)
		for range pagesSeen {
			_, err := session.ListTools(t.Context(), nil)
			require.NoError(t, err)
		}

		assert.Equal(t, object{"result": []any{"x"}}, structuredContent(t, session, "c"))
		assert.Nil(t, structuredContent(t, session, "a"))
		assert.Equal(t, pagesSeen+3, listings)
	}
}

func TestAListingThatDoesNotEndCostsOnlyTheStructuredContent(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil)
	addTool[names](t, server, "a")
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if method == methodList {
				return &mcp.ListToolsResult{NextCursor: "more"}, nil
			}
			return next(ctx, method, request)
		}
	})
	result, err := connect(t, server, `"x"`).CallTool(t.Context(), &mcp.CallToolParams{Name: "a"})
	require.NoError(t, err)
	assert.Equal(t, []mcp.Content{&mcp.TextContent{Text: "x"}}, result.Content)
	assert.Nil(t, result.StructuredContent)
}

func TestLinesThatAreNoMessagesAreLeftOutAndNoted(t *testing.T) {
	const first, batch = `{"jsonrpc":"2.0","id":1,"result":{}}`, `[{"jsonrpc":"2.0","id":2,"result":{}}]`
	long := `{"jsonrpc":"2.0","id":3,"result":"` + strings.Repeat("x", 1<<20) + `"}`
	strays := []string{"Listening…", `{"jsonrpc":"2.0","id":`, `{"level":"info"}`, "[]", "[1]", "null", "7", "\x00\xff", first + " and more", strings.Repeat("x", longestMessage+1)}
	var notes strings.Builder
	text := "\n \r\n" + first + " \r\n" + strings.Join(strays, "\n") + strings.Repeat("\nmore", mostNotes) + "\n" + batch + "\n" + long

	read, err := io.ReadAll(&messageLines{peer: "server", from: bufio.NewReader(strings.NewReader(text)), notes: log.New(&notes, "", 0)})
	require.NoError(t, err)
	assert.Equal(t, first+"\n"+batch+"\n"+long+"\n", string(read))
	assert.Equal(t, mostNotes, strings.Count(notes.String(), "\n"))
	assert.Contains(t, notes.String(), `left out a line from the server that is no MCP message: "Listening…"`)
	assert.Contains(t, notes.String(), "left out a line of over 64 MiB")
	assert.Less(t, notes.Len(), 4000)
}
