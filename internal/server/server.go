// Package server is the team server's API, and the guard before its OTLP
// receiver. All of its state is in the store, so any replica takes any request.
package server

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"golang.org/x/time/rate"

	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/base/github"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// lookupTimeout turns a stalled store into an answer while the caller still listens.
const lookupTimeout = 5 * time.Second

// Settings configure a Server.
type Settings struct {
	// NoAuth makes every caller an admin. It is for loopback alone.
	NoAuth bool
	// Link turns on the GitHub Actions exchange.
	Link *auth.Link
	// App, if set, posts the results of the linked repository's jobs.
	App *github.App
	// Workers is how many tasks of each kind this replica does at once, and Lease
	// how long after its death another replica takes them over.
	Workers int
	Lease   time.Duration
	// MaxInFlight is how many requests with a body are held at once, and
	// MaxInFlightBytes how much of them is worked on.
	MaxInFlight, MaxInFlightBytes int
	// Viewer, if set, gets every path that is not the API's. Reading takes the
	// scope cases:read and any other method admin; auth.CallerFrom names the caller.
	Viewer http.Handler

	Logger  *zap.Logger
	Metrics Metrics
}

// Metrics counts what is too frequent to log.
type Metrics interface {
	Refused(ctx context.Context, httpStatus int)
	TaskEnded(ctx context.Context, kind, outcome string)
}

// Store holds all of a server's state. Each part is declared where it is used.
type Store interface {
	caseStore
	recordStore
	runStore
	taskStore
	verdictStore
	auth.Store
	grade.Store
	gate.StateStore
	Ping(ctx context.Context) error
}

// Server answers requests from one store.
type Server struct {
	db          Store
	settings    Settings
	exchange    *auth.Exchange // nil without a link
	exchanges   *rate.Limiter
	capacity    capacity
	crossOrigin http.CrossOriginProtection
	ready       atomic.Bool
	queues      []*queue
	stopWorkers func()
}

// New starts a server's workers. The caller must Close it before the store.
func New(db Store, settings Settings) *Server {
	s := &Server{
		db: db, settings: settings,
		exchanges: rate.NewLimiter(exchangesPerSecond, exchangeBurst),
		capacity:  newCapacity(settings.MaxInFlight, settings.MaxInFlightBytes),
	}
	if settings.Link != nil {
		s.exchange = auth.NewExchange(*settings.Link)
	}
	s.stopWorkers = s.startWorkers()
	return s
}

// Close hands unfinished tasks back to the other replicas.
func (s *Server) Close() {
	s.stopWorkers()
	if s.exchange != nil {
		s.exchange.Close()
	}
}

// SetReady says whether the pipelines behind the server are running.
func (s *Server) SetReady(ready bool) { s.ready.Store(ready) }

type health struct {
	Status string `json:"status"`
}

func (s *Server) alive(*http.Request) (health, error) { return health{"ok"}, nil }

func (s *Server) readiness(r *http.Request) (health, error) {
	if !s.ready.Load() {
		return health{}, fail(http.StatusServiceUnavailable, "the server is starting or stopping")
	}
	ctx, cancel := context.WithTimeout(r.Context(), lookupTimeout)
	defer cancel()
	return health{"ok"}, s.db.Ping(ctx)
}
