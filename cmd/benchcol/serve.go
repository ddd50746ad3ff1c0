package main

import (
	"github.com/spf13/cobra"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/otelcol"

	"github.com/benchcol/benchcol/internal/server/serveconfig"
	"github.com/benchcol/benchcol/internal/store"
)

func newServeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the team server: one store for all of a project's CI jobs",
		Long: `Run the collector with the team server's built-in config. One port takes OTLP
over HTTP and serves the API. Every caller needs a bench key from
"benchcol keys create", or a run token from the GitHub Actions exchange.`,
		Example: `  benchcol serve
  benchcol serve --listen 0.0.0.0:4318 --tls-cert cert.pem --tls-key key.pem \
    --github-repository-id 123456 --github-audience https://bench.example.com --github-allow-cases`,
		Args: withUsage(cobra.NoArgs),
	}
	common := addCommonFlags(cmd)
	_ = cmd.PersistentFlags().MarkHidden("json") // it prints only a log

	var s serveconfig.Settings
	flags := cmd.Flags()
	flags.StringVar(&s.Listen, "listen", "", "the `address` of the API and of OTLP over HTTP (default localhost:4318)")
	flags.StringVar(&s.GRPCListen, "grpc-listen", "", "also take OTLP over gRPC at this `address`")
	flags.StringVar(&s.MetricsListen, "metrics-listen", "", "serve Prometheus metrics at /metrics on this `address`")
	flags.StringVar(&s.TLSCert, "tls-cert", "", "serve TLS with this PEM certificate `file`")
	flags.StringVar(&s.TLSKey, "tls-key", "", "the certificate's private key `file`")
	flags.BoolVar(&s.NoAuth, "no-auth", false, "let anyone do anything; only on loopback")
	flags.Int64Var(&s.RepositoryID, "github-repository-id", 0, "give run tokens to the Actions jobs of the repository with this `number`")
	flags.StringVar(&s.Audience, "github-audience", "", "the audience of their identity tokens: this server's `URL`")
	flags.StringVar(&s.Issuer, "github-issuer", "", "the issuer's `URL`, on GitHub Enterprise")
	flags.StringVar(&s.DefaultBranch, "github-default-branch", "", "the `branch` whose runs may be baselines (default main)")
	flags.BoolVar(&s.AllowCases, "github-allow-cases", false, "let run tokens read case text")
	flags.Int64Var(&s.AppID, "github-app-id", 0, "post check runs and late results as the GitHub App with this `number`")
	flags.StringVar(&s.AppKey, "github-app-key", "", "the App's private key `file`")
	flags.StringVar(&s.APIURL, "github-api-url", "", "the REST API's `URL`, on GitHub Enterprise")
	flags.StringArrayVar(&s.Configs, "config", nil, "lay this collector YAML `file` over the built-in config; may be repeated")

	cmd.RunE = untilSignalled(func(cmd *cobra.Command, _ []string) error {
		// A store that nobody named must not replace that of a --config.
		if s.Store = common.StoreLocation(); s.Store == store.DefaultPath(".") && common.Store == "" {
			s.Store = ""
		}
		resolver, err := s.Resolver(configProviders())
		if err != nil {
			return usageError(cmd, err)
		}
		collector, err := otelcol.NewCollector(otelcol.CollectorSettings{
			BuildInfo:              component.BuildInfo{Command: "benchcol", Description: "benchcol team server", Version: version()},
			Factories:              components,
			ConfigProviderSettings: otelcol.ConfigProviderSettings{ResolverSettings: resolver},

			DisableGracefulShutdown: true, // see untilSignalled
		})
		if err != nil {
			return err
		}
		return collector.Run(cmd.Context())
	})
	return cmd
}
