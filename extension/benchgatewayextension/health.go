package benchgatewayextension

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componentstatus"
)

// serveHealth stands in for health_check, which has one answer for liveness and
// readiness, and hears nothing from a queue.
func (g *gateway) serveHealth(ctx context.Context, host component.Host) error {
	routes := http.NewServeMux()
	routes.HandleFunc("/readyz", func(w http.ResponseWriter, r *http.Request) { answer(w, g.readiness(r.Context())) })
	routes.HandleFunc("/healthz", func(w http.ResponseWriter, _ *http.Request) { answer(w, nil) })
	routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { answer(w, g.running()) })

	server, err := g.config.Health.ToServer(ctx, host.GetExtensions(), g.telemetry, routes)
	if err != nil {
		return fmt.Errorf("health: %w", err)
	}
	listener, err := g.config.Health.ToListener(ctx)
	if err != nil {
		return fmt.Errorf("health: %w", err)
	}
	g.health = server
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			componentstatus.ReportStatus(host, componentstatus.NewFatalErrorEvent(err))
		}
	}()
	return nil
}

func answer(w http.ResponseWriter, problem error) {
	if problem != nil {
		http.Error(w, problem.Error(), http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

func (g *gateway) running() error {
	if !g.isRunning.Load() {
		return errors.New("the pipelines are not running")
	}
	return nil
}

func (g *gateway) readiness(ctx context.Context) error {
	if err := g.running(); err != nil {
		return err
	}
	var problems []error
	for _, q := range g.allQueues() {
		problems = append(problems, q.writable(ctx), q.roomy())
	}
	return errors.Join(problems...)
}
