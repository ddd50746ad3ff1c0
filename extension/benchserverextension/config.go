package benchserverextension

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"go.opentelemetry.io/collector/config/configopaque"
	"go.opentelemetry.io/collector/config/configoptional"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/base/github"
	"github.com/benchcol/benchcol/internal/base/textfile"
	"github.com/benchcol/benchcol/internal/store"
)

const (
	maxTokenLifetime = 24 * time.Hour
	maxInFlightMiB   = 1 << 20
	maxWorkers       = 64
)

// Config is the extension's section of the collector's YAML.
type Config struct {
	// Store is the same path or URL as bench_store's.
	Store configopaque.String `mapstructure:"store"`
	// NoAuth lets anyone do anything, and is refused beyond loopback.
	NoAuth bool `mapstructure:"no_auth"`
	// MaxInFlight is how many requests with a body are held at once.
	MaxInFlight int `mapstructure:"max_in_flight"`
	// MaxInFlightMiB is how much of those bodies, decompressed, is worked on at once.
	MaxInFlightMiB int `mapstructure:"max_in_flight_mib"`
	// Workers is how many runs this replica grades at once. With 0 it leaves
	// grading and posting to the others.
	Workers int `mapstructure:"workers"`
	// Lease is how long after a replica's death another takes over its work.
	Lease time.Duration `mapstructure:"lease"`
	// GitHub links a repository, whose Actions jobs then need no bench key.
	GitHub configoptional.Optional[GitHubConfig] `mapstructure:"github"`
}

// GitHubConfig says which identity tokens are exchanged for run tokens.
type GitHubConfig struct {
	RepositoryID int64 `mapstructure:"repository_id"`
	// Audience is this server's own name, usually its URL, so that a token which
	// was minted for another service is of no use here.
	Audience      string `mapstructure:"audience"`
	Issuer        string `mapstructure:"issuer"`
	DefaultBranch string `mapstructure:"default_branch"`
	// AllowCases gives run tokens the scope cases:read.
	AllowCases    bool          `mapstructure:"allow_cases"`
	TokenLifetime time.Duration `mapstructure:"token_lifetime"`
	// App posts check runs, and the comment for a run that was handed off.
	App configoptional.Optional[AppConfig] `mapstructure:"app"`
}

// AppConfig holds a GitHub App's credentials.
type AppConfig struct {
	ID             int64  `mapstructure:"id"`
	PrivateKeyFile string `mapstructure:"private_key_file"`
	APIURL         string `mapstructure:"api_url"`
}

// Validate implements confmap.Validator.
func (c *Config) Validate() error {
	if err := store.CheckLocation(string(c.Store)); err != nil {
		return fmt.Errorf("store: %w", err)
	}
	if c.MaxInFlight < 1 {
		return fmt.Errorf("max_in_flight is %d, and must be at least 1", c.MaxInFlight)
	}
	if c.MaxInFlightMiB < api.MaxBodyBytes>>20 || c.MaxInFlightMiB > maxInFlightMiB {
		return fmt.Errorf("max_in_flight_mib is %d, and must be from %d, the largest body, to %d", c.MaxInFlightMiB, api.MaxBodyBytes>>20, maxInFlightMiB)
	}
	if c.Workers < 0 || c.Workers > maxWorkers {
		return fmt.Errorf("workers is %d, and must be from 0 to %d", c.Workers, maxWorkers)
	}
	if c.Lease < time.Second {
		return fmt.Errorf("lease is %s, and must be at least 1s", c.Lease)
	}
	if c.NoAuth && c.GitHub.HasValue() {
		return errors.New("no_auth and github contradict each other")
	}
	return nil
}

// Validate implements confmap.Validator.
func (c *GitHubConfig) Validate() error {
	switch {
	case c.RepositoryID < 1:
		return errors.New("repository_id must be the repository's number, which `gh api repos/OWNER/NAME --jq .id` prints")
	case c.Audience == "":
		return errors.New("audience is empty, and should be this server's URL")
	case c.DefaultBranch == "" || strings.HasPrefix(c.DefaultBranch, "refs/"):
		return fmt.Errorf("default_branch is %q, and must be a name such as main", c.DefaultBranch)
	case c.TokenLifetime <= 0 || c.TokenLifetime > maxTokenLifetime:
		return fmt.Errorf("token_lifetime is %s, and must be positive and at most %s", c.TokenLifetime, maxTokenLifetime)
	}
	return checkURL("issuer", c.Issuer)
}

// Validate implements confmap.Validator.
func (c *AppConfig) Validate() error {
	if c.ID < 1 || c.PrivateKeyFile == "" {
		return errors.New("id and private_key_file are both needed")
	}
	return checkURL("api_url", c.APIURL)
}

func checkURL(key, value string) error {
	parsed, err := url.Parse(value)
	if err == nil && parsed.Host != "" && (parsed.Scheme == "https" || parsed.Scheme == "http" && api.IsLoopback(parsed.Host)) {
		return nil
	}
	return fmt.Errorf("%s is %q, and must be an https URL", key, value)
}

func (c *GitHubConfig) loadApp() (app *github.App, err error) {
	if c == nil || !c.App.HasValue() {
		return nil, nil
	}
	config := c.App.Get()
	key, err := textfile.Read(config.PrivateKeyFile)
	if err == nil {
		app, err = github.NewApp(config.APIURL, config.ID, key)
	}
	if err != nil {
		return nil, fmt.Errorf("github::app::private_key_file: %w", err)
	}
	return app, nil
}

func (c *GitHubConfig) link() *auth.Link {
	if c == nil {
		return nil
	}
	return &auth.Link{
		Issuer: c.Issuer, Audience: c.Audience, RepositoryID: strconv.FormatInt(c.RepositoryID, 10),
		DefaultBranch: c.DefaultBranch, AllowCases: c.AllowCases, TokenLifetime: c.TokenLifetime,
	}
}
