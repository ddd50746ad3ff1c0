package capture

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const (
	// slowStart is how long a service may take to listen before the user is told what it may lack.
	slowStart = 15 * time.Second
	// lookAround is how often a service that has not taken PORT is searched for a port of its own.
	lookAround = 500 * time.Millisecond
	// mostWatched bounds what is kept of a request and of its reply. A longer one is passed on, and teaches nothing.
	mostWatched = 4 << 20
)

// door stands where the user's client expects the service, and passes everything on to it.
type door struct {
	listener    net.Listener
	server      *http.Server
	learner     *learner
	servicePort int
	// address is where the service listens, once served is closed.
	address        atomic.Pointer[string]
	served, closed chan struct{}
	awaiting       sync.WaitGroup
	requests       atomic.Int64
}

func openDoor(port int, learner *learner) (*door, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("--port %d: %w; stop what listens there, or name another port", port, err)
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		_ = listener.Close() // nobody has used it
		return nil, err
	}
	defer free.Close()
	d := &door{listener: listener, learner: learner, servicePort: free.Addr().(*net.TCPAddr).Port, served: make(chan struct{}), closed: make(chan struct{})}
	d.server = &http.Server{Handler: d, ErrorLog: quiet, ReadHeaderTimeout: time.Minute}
	go func() { _ = d.server.Serve(listener) }() // ends with close
	return d, nil
}

var quiet = log.New(io.Discard, "", 0)

func (d *door) url() string { return "http://" + d.listener.Addr().String() }

func (d *door) advice() string {
	return fmt.Sprintf("the service has not listened on PORT, which is %d, nor on one port of its own. Make it read that variable, or put '${PORT}' among its arguments. "+
		"If its port is fixed, give --port another, since capture takes that one itself", d.servicePort)
}

// await lets requests through once the service listens. A service that ignores PORT is followed to
// the one port that ownPorts gives. PORT is still watched then, since that port may be a debugger's.
func (d *door) await(say func(format string, args ...any), ownPorts func() []int) {
	serve := sync.OnceFunc(func() {
		close(d.served)
		say("the service is at %s", d.url())
	})
	d.awaiting.Go(func() {
		var lastSeen []int
		for slow, looks, ticks := time.After(slowStart), time.Tick(lookAround), time.Tick(50*time.Millisecond); !d.reach(d.servicePort); {
			select {
			case <-d.closed:
				return
			case <-slow:
				if !d.isServed() {
					say("%s", d.advice())
				}
			case <-looks:
				if d.isServed() {
					continue
				}
				ports := ownPorts()
				if len(ports) == 1 && slices.Equal(ports, lastSeen) && d.reach(ports[0]) {
					say("the service has port %d and not PORT, so a run can start only one copy of it", ports[0])
					serve()
				}
				lastSeen = ports
			case <-ticks:
			}
		}
		serve()
	})
}

// reach sends requests to a port if that is listened on. A service that binds localhost may take either address.
func (d *door) reach(port int) bool {
	for _, host := range []string{"127.0.0.1", "[::1]"} {
		address := fmt.Sprint(host, ":", port)
		if connection, err := net.DialTimeout("tcp", address, time.Second); err == nil {
			_ = connection.Close() // it only showed that something listens
			d.address.Store(&address)
			return true
		}
	}
	return false
}

func (d *door) isServed() bool {
	select {
	case <-d.served:
		return true
	default:
		return false
	}
}

// close lets the last replies end. The service has gone by then, so that is quick.
func (d *door) close() {
	close(d.closed)
	d.awaiting.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if d.server.Shutdown(ctx) != nil {
		_ = d.server.Close() // a client that stays connected
	}
}

func (d *door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	select {
	case <-d.served:
	case <-d.closed:
		http.Error(w, "benchcol capture: the service never listened", http.StatusBadGateway)
		return
	case <-r.Context().Done():
		return
	}
	d.requests.Add(1)
	address := *d.address.Load()
	var watched *visit
	if r.Method == http.MethodPost && d.learner.admit() {
		watched = &visit{address: address, url: r.URL, headers: r.Header, start: time.Now()}
		if host, isGiven := strings.CutSuffix(address, fmt.Sprint(":", d.servicePort)); isGiven {
			watched.address = host + ":" + benchmark.PlacePort.String()
		}
		defer d.learner.settleSoon(watched)
		watched.request, _ = io.ReadAll(io.LimitReader(r.Body, mostWatched)) // an error comes again with the rest
		r.Body = readCloser{io.MultiReader(bytes.NewReader(watched.request), r.Body), r.Body}
	}
	proxy := httputil.ReverseProxy{
		Rewrite: func(p *httputil.ProxyRequest) {
			p.Out.URL.Scheme, p.Out.URL.Host, p.Out.URL.RawQuery = "http", address, r.URL.RawQuery
			if watched != nil {
				p.Out.Header.Del("Accept-Encoding") // so that the transport decodes what is watched
			}
		},
		ModifyResponse: func(response *http.Response) error {
			if watched != nil && response.StatusCode/100 == 2 {
				watched.isAnswered, watched.contentType = true, response.Header.Get("Content-Type")
				response.Body = readCloser{io.TeeReader(response.Body, &watched.reply), response.Body}
			}
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			http.Error(w, "benchcol capture: the service did not answer: "+err.Error(), http.StatusBadGateway)
		},
		Transport: direct, FlushInterval: -1, ErrorLog: quiet,
	}
	proxy.ServeHTTP(w, r) // which panics if the reply is cut off
	if watched != nil {
		watched.isWhole = len(watched.reply) < mostWatched
	}
}

// direct keeps no connection, since a service may close an idle one just as a POST arrives.
var direct = &http.Transport{DisableKeepAlives: true}

type readCloser struct {
	io.Reader
	io.Closer
}

// opening keeps the start of what is written to it.
type opening []byte

func (o *opening) Write(data []byte) (int, error) {
	*o = append(*o, data[:min(len(data), mostWatched-len(*o))]...)
	return len(data), nil
}
