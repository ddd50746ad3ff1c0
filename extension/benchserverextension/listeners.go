package benchserverextension

import (
	"context"
	"fmt"
	"slices"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/extension/extensioncapabilities"

	"github.com/benchcol/benchcol/internal/api"
)

// listener is the part of an OTLP receiver's protocol that decides who can reach it.
type listener struct {
	Endpoint    string         `mapstructure:"endpoint"`
	Transport   string         `mapstructure:"transport"`
	Auth        map[string]any `mapstructure:"auth"`
	Middlewares []middleware   `mapstructure:"middlewares"`
}

type middleware struct {
	ID component.ID `mapstructure:"id"`
}

// NotifyConfigSnapshot stops the collector, before any receiver has started, if
// one would listen beyond loopback without auth.
func (e *serverExtension) NotifyConfigSnapshot(_ context.Context, snapshot extensioncapabilities.ConfigSnapshot) error {
	var config struct {
		Receivers map[string]struct {
			Protocols map[string]listener `mapstructure:"protocols"`
		} `mapstructure:"receivers"`
	}
	if err := snapshot.Effective().Unmarshal(&config, confmap.WithIgnoreUnused()); err != nil {
		return err
	}
	for name, receiver := range config.Receivers {
		for protocol, l := range receiver.Protocols {
			if l.isOn() && !l.isLocal() && !e.protects(l) {
				return fmt.Errorf("receivers::%s::protocols::%s would listen on %q without auth: listen on localhost, or use %s with auth on",
					name, protocol, l.Endpoint, e.id)
			}
		}
	}
	return nil
}

func (l listener) isOn() bool { return l.Endpoint != "" || l.Transport != "" }

func (l listener) isLocal() bool {
	return l.Transport == "unix" || api.IsLoopback(l.Endpoint)
}

func (e *serverExtension) protects(l listener) bool {
	return len(l.Auth) > 0 || !e.config.NoAuth && slices.Contains(l.Middlewares, middleware{e.id})
}
