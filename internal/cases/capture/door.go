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
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// slowStart is how long a service may take to listen before the user is told what it may lack.
	slowStart = 15 * time.Second
	// mostWatched bounds what is kept of a request and of its reply. A longer one is passed on, and teaches nothing.
	mostWatched = 4 << 20
)

// door stands where the user's client expects the service, and passes everything on to it.
type door struct {
	listener    net.Listener
	server      *http.Server
	learner     *learner
	servicePort int
	// host is the loopback address that the service took, once served is closed.
	host           string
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
	return fmt.Sprintf("the service has not listened on PORT, which is %d. Make it read that variable, or put '${PORT}' among its arguments. "+
		"If its port is fixed, leave out --port, and give `benchcol init` its --url", d.servicePort)
}

// await lets requests through once the service listens. One that binds localhost may take either address.
func (d *door) await(say func(format string, args ...any)) {
	d.awaiting.Go(func() {
		for slow, ticks := time.After(slowStart), time.Tick(50*time.Millisecond); ; {
			for _, host := range []string{"127.0.0.1", "[::1]"} {
				if connection, err := net.DialTimeout("tcp", fmt.Sprint(host, ":", d.servicePort), time.Second); err == nil {
					_ = connection.Close() // it only showed that something listens
					d.host = host
					close(d.served)
					say("the service is at %s", d.url())
					return
				}
			}
			select {
			case <-d.closed:
				return
			case <-slow:
				say("%s", d.advice())
			case <-ticks:
			}
		}
	})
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
	var watched *visit
	if r.Method == http.MethodPost && d.learner.admit() {
		watched = &visit{host: d.host, url: r.URL, headers: r.Header, start: time.Now()}
		defer d.learner.settleSoon(watched)
		watched.request, _ = io.ReadAll(io.LimitReader(r.Body, mostWatched)) // an error comes again with the rest
		r.Body = readCloser{io.MultiReader(bytes.NewReader(watched.request), r.Body), r.Body}
	}
	proxy := httputil.ReverseProxy{
		Rewrite: func(p *httputil.ProxyRequest) {
			p.Out.URL.Scheme, p.Out.URL.Host, p.Out.URL.RawQuery = "http", fmt.Sprint(d.host, ":", d.servicePort), r.URL.RawQuery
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
	proxy.ServeHTTP(w, r)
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
