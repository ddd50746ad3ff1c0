// Package serveconfig turns the flags of `benchcol serve` into a collector config.
package serveconfig

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"

	"go.opentelemetry.io/collector/confmap"

	"github.com/benchcol/benchcol/configs"
	"github.com/benchcol/benchcol/internal/api"
)

// Settings are laid over the built-in config. A zero value leaves it alone.
type Settings struct {
	// Configs are the user's own YAML files, which come between the two.
	Configs []string
	Store   string

	Listen, GRPCListen, MetricsListen string
	TLSCert, TLSKey                   string
	NoAuth                            bool

	RepositoryID                    int64
	Audience, Issuer, DefaultBranch string
	AllowCases                      bool
	AppID                           int64
	AppKey, APIURL                  string
}

const (
	protocols  = "receivers::otlp::protocols::"
	extension  = "extensions::bench_server::"
	spansStore = "exporters::bench_store::store"
)

// Resolver gives the collector its config. The flags go in after ${...} has been
// expanded, so a dollar sign in a password stays one.
func (s Settings) Resolver(providers []confmap.ProviderFactory) (confmap.ResolverSettings, error) {
	overlay, err := s.overlay()
	uris := []string{"yaml:" + configs.Server}
	for _, path := range s.Configs {
		uris = append(uris, "file:"+path)
	}
	if s.Store != "" {
		// Expanding $BENCHCOL_STORE would log whatever part of its password looks like a variable.
		uris = append(uris, "yaml:"+spansStore+": ''", "yaml:"+extension+"store: ''")
	}
	return confmap.ResolverSettings{
		URIs: uris, ProviderFactories: providers, DefaultScheme: "env",
		ConverterFactories: []confmap.ConverterFactory{
			confmap.NewConverterFactory(func(confmap.ConverterSettings) confmap.Converter { return overlay }),
		},
	}, err
}

// overlay holds values by their path in the config.
type overlay map[string]any

func (o overlay) Convert(_ context.Context, conf *confmap.Conf) error {
	if err := conf.Merge(confmap.NewFromStringMap(o)); err != nil {
		return err
	}
	// Runs would otherwise be graded in a store that has none of their spans.
	if fmt.Sprint(conf.Get(spansStore)) != fmt.Sprint(conf.Get(extension+"store")) {
		return fmt.Errorf("%s and %sstore differ: set both, or use --store", spansStore, extension)
	}
	return nil
}

func set[T comparable](o overlay, path string, value T) {
	if value != *new(T) {
		o[path] = value
	}
}

func (s Settings) overlay() (overlay, error) {
	if (s.TLSCert == "") != (s.TLSKey == "") {
		return nil, errors.New("--tls-cert and --tls-key go together")
	}
	o := overlay{}
	set(o, spansStore, s.Store)
	set(o, extension+"store", s.Store)
	set(o, extension+"no_auth", s.NoAuth)
	set(o, extension+"github::repository_id", s.RepositoryID)
	set(o, extension+"github::audience", s.Audience)
	set(o, extension+"github::issuer", s.Issuer)
	set(o, extension+"github::default_branch", s.DefaultBranch)
	set(o, extension+"github::allow_cases", s.AllowCases)
	set(o, extension+"github::app::id", s.AppID)
	set(o, extension+"github::app::private_key_file", s.AppKey)
	set(o, extension+"github::app::api_url", s.APIURL)

	s.listen(o, "http", s.Listen)
	if s.GRPCListen != "" {
		s.listen(o, "grpc", s.GRPCListen)
		o[protocols+"grpc::middlewares"] = []any{map[string]any{"id": "bench_server"}}
		o[protocols+"grpc::include_metadata"] = true
		o[protocols+"grpc::max_recv_msg_size_mib"] = api.MaxBodyBytes >> 20
	}
	return o, s.exposeMetrics(o)
}

func (s Settings) listen(o overlay, protocol, address string) {
	set(o, protocols+protocol+"::endpoint", address)
	if s.TLSCert != "" {
		// A renewed certificate is picked up without a restart.
		o[protocols+protocol+"::tls"] = map[string]any{"cert_file": s.TLSCert, "key_file": s.TLSKey, "reload_interval": "1m"}
	}
}

func (s Settings) exposeMetrics(o overlay) error {
	if s.MetricsListen == "" {
		return nil
	}
	host, portText, err := net.SplitHostPort(s.MetricsListen)
	port, portErr := strconv.ParseUint(portText, 10, 16)
	if err != nil || portErr != nil || host == "" {
		return fmt.Errorf("--metrics-listen is %q, and must be a host and port such as localhost:8888", s.MetricsListen)
	}
	prometheus := map[string]any{"host": host, "port": int(port), "without_scope_info": true, "without_type_suffix": true, "without_units": true}
	o["service::telemetry::metrics"] = map[string]any{
		"level":   "detailed",
		"readers": []any{map[string]any{"pull": map[string]any{"exporter": map[string]any{"prometheus": prometheus}}}},
	}
	return nil
}
