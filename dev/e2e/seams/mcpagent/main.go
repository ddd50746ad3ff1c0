// Command mcpagent is an agent with no seam around its tools, and with the
// argument "server" or "http" the MCP server that has them. It makes the requests
// that the user's message lists, and prints what came back.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/benchcol/benchcol/replay/seam"
)

type order struct {
	ID     string `json:"id,omitempty"`
	Status string `json:"status,omitempty"`
	OK     bool   `json:"ok,omitempty"`
}

func main() {
	ctx := context.Background()
	if len(os.Args) > 1 && os.Args[1] == "server" {
		_ = newServer().Run(ctx, &mcp.StdioTransport{}) // it ends when the client hangs up
		return
	}
	if len(os.Args) > 1 && os.Args[1] == "http" {
		log.Fatal(serveHTTP(newServer()))
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(ctx, transport(), nil)
	// A quiet agent asks nothing of its server, and does without one.
	if os.Getenv("QUIET") != "" {
		log.Print(seam.Serve(ctx, seam.Worker{Turn: func(context.Context, seam.Input) (any, error) { return "done", nil }}))
		return
	}
	if err != nil {
		log.Fatal(err)
	}
	if _, err := session.ListTools(ctx, nil); err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	if !seam.Active() {
		follow(ctx, session, os.Args[1])
		return
	}
	follow(ctx, session, `[{"tool":"computeReport","args":{}}]`) // before any job
	log.Print(seam.Serve(ctx, seam.Worker{Turn: func(ctx context.Context, in seam.Input) (any, error) {
		follow(ctx, session, in.Messages[0].Content[0].Text)
		return "done", nil
	}}))
}

// transport reaches the server in the way that $WAY names.
func transport() mcp.Transport {
	proxy := exec.Command("benchcol", "mcp", "--prefix", os.Getenv("PREFIX"))
	proxy.Env, proxy.Stderr = []string{"TOKEN=mine"}, os.Stderr // little, as MCP clients give
	overHTTP := []string{"--header", "Authorization: Bearer ${TOKEN}", os.Getenv("SHOP_URL")}
	switch os.Getenv("WAY") {
	case "variable":
		return &mcp.StreamableClientTransport{Endpoint: os.Getenv("SHOP_URL"), HTTPClient: &http.Client{Transport: withToken{}}}
	case "listener":
		proxy.Args = append(append(proxy.Args, "--listen", "127.0.0.1:0", "--pass-through"), overHTTP...)
		stdout, _ := proxy.StdoutPipe()
		if err := proxy.Start(); err != nil {
			log.Fatal(err)
		}
		url, _ := bufio.NewReader(stdout).ReadString('\n')
		return &mcp.StreamableClientTransport{Endpoint: strings.TrimSpace(url)}
	case "bridge":
		proxy.Args = append(proxy.Args, overHTTP...)
	default:
		self, _ := os.Executable()
		proxy.Args = append(proxy.Args, "--", self, "server")
	}
	return &mcp.CommandTransport{Command: proxy}
}

type withToken struct{}

func (withToken) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer mine")
	return http.DefaultTransport.RoundTrip(r)
}

func serveHTTP(server *mcp.Server) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Printf("http://%s/mcp\n", listener.Addr())
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	return http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer mine" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
}

func follow(ctx context.Context, session *mcp.ClientSession, script string) {
	var steps []struct {
		Do, Tool string
		Args     any
	}
	if err := json.Unmarshal([]byte(script), &steps); err != nil {
		log.Fatal(err)
	}
	for _, step := range steps {
		var seen any = "protocol error"
		if step.Do == "read" {
			if result, err := session.ReadResource(ctx, &mcp.ReadResourceParams{URI: step.Tool}); err == nil {
				seen = result.Contents[0].Text
			}
		} else if result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: step.Tool, Arguments: step.Args}); err == nil {
			if seen = result.StructuredContent; result.IsError {
				seen = "tool error"
			}
		}
		line, _ := json.Marshal(seen)
		appendLine("seen.log", string(line))
	}
}

func newServer() *mcp.Server {
	if _, err := os.Stat("noisy"); err == nil {
		fmt.Printf("Starting\n\n{\"jsonrpc\":\n{\"level\":\"info\"}\n%s\n", strings.Repeat("x", 20<<20))
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil)
	for _, name := range []string{"lookupOrder", "updateOrder", "chargeCard", "listNotes", "computeReport"} {
		mcp.AddTool(server, &mcp.Tool{Name: name}, func(_ context.Context, _ *mcp.CallToolRequest, in map[string]any) (*mcp.CallToolResult, order, error) {
			appendLine("ran.log", name)
			if in["fail"] == true {
				return nil, order{}, errors.New("the real function failed")
			}
			return nil, order{Status: "real"}, nil
		})
	}
	server.AddResource(&mcp.Resource{URI: "shop:orders", Name: "orders"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		appendLine("ran.log", "resource")
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: "real"}}}, nil
	})
	return server
}

func appendLine(name, line string) {
	file, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	fmt.Fprintln(file, line)
}
