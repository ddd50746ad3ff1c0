package auth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/store"
)

const issuerTimeout = 10 * time.Second

// Link names the GitHub repository whose jobs may take run tokens.
type Link struct {
	Issuer   string
	Audience string
	// RepositoryID is used in place of the name, which can pass to another owner.
	RepositoryID  string
	DefaultBranch string
	// AllowCases adds CasesRead to a run token.
	AllowCases    bool
	TokenLifetime time.Duration
}

// Job holds the verified claims of a GitHub Actions job.
type Job struct {
	Repository   string `json:"repository"`
	RepositoryID string `json:"repository_id"`
	RunID        string `json:"run_id"`
	Event        string `json:"event_name"`
	Ref          string `json:"ref"`
	SHA          string `json:"sha"`
}

// PullRequest is the number of the pull request that the job tests, or 0.
func (j *Job) PullRequest() int {
	rest, isPull := strings.CutPrefix(j.Ref, "refs/pull/")
	number, err := strconv.Atoi(strings.TrimSuffix(rest, "/merge"))
	if !isPull || err != nil {
		return 0
	}
	return number
}

// Exchange trades a job's identity token for a run token.
type Exchange struct {
	link   Link
	client *http.Client
	// keys are found on first use, so the server starts while the issuer is down.
	keys atomic.Pointer[oidc.RemoteKeySet]
}

// NewExchange returns the exchange for a linked repository. The caller must Close it.
func NewExchange(link Link) *Exchange {
	return &Exchange{link: link, client: &http.Client{Timeout: issuerTimeout, Transport: http.DefaultTransport.(*http.Transport).Clone()}}
}

// Close releases the connections to the issuer.
func (e *Exchange) Close() { e.client.CloseIdleConnections() }

// Audience is what an identity token must be minted for.
func (e *Exchange) Audience() string { return e.link.Audience }

// OnDefaultBranch reports whether a job ran the default branch's own code. The
// ref alone does not say so: pull_request_target and workflow_run have it too.
func (e *Exchange) OnDefaultBranch(job *Job) bool {
	return (job.Event == "push" || job.Event == "schedule") && job.Ref == "refs/heads/"+e.link.DefaultBranch
}

// Redeem verifies an identity token and issues a run token to its job.
func (e *Exchange) Redeem(ctx context.Context, db Store, identityToken string) (Issued, error) {
	job, err := e.verify(ctx, identityToken)
	if err != nil {
		return Issued{}, err
	}
	claims, err := json.Marshal(job)
	if err != nil {
		return Issued{}, err
	}
	token := store.Credential{Name: job.Repository + " run " + job.RunID, Scopes: []string{string(RunsWrite)}, Claims: string(claims)}
	if e.link.AllowCases {
		token.Scopes = append(token.Scopes, string(CasesRead))
	}
	return issue(ctx, db, tokenPrefix, token, e.link.TokenLifetime)
}

func (e *Exchange) verify(ctx context.Context, identityToken string) (*Job, error) {
	keys := &watchedKeys{exchange: e}
	token, err := oidc.NewVerifier(e.link.Issuer, keys, &oidc.Config{ClientID: e.link.Audience}).Verify(ctx, identityToken)
	if keys.outage != nil {
		return nil, fmt.Errorf("get the keys of issuer %s: %w", e.link.Issuer, keys.outage)
	}
	var job Job
	if err == nil {
		err = token.Claims(&job)
	}
	switch {
	case err != nil:
		return nil, refuse("the identity token is refused: %v", err)
	case job.RepositoryID != e.link.RepositoryID:
		return nil, refuse("the repository with id %q is not linked to this server", job.RepositoryID)
	case job.RunID == "":
		return nil, refuse("the identity token names no workflow run")
	}
	return &job, nil
}

// watchedKeys tells an issuer that is down from a bad signature. The verifier
// reports both as text, and only the first is worth a retry.
type watchedKeys struct {
	exchange *Exchange
	outage   error
}

func (w *watchedKeys) VerifySignature(ctx context.Context, token string) ([]byte, error) {
	keys, err := w.exchange.issuerKeys(ctx)
	if err != nil {
		w.outage = err
		return nil, err
	}
	payload, err := keys.VerifySignature(ctx, token)
	if errors.Unwrap(err) != nil { // a signature that no key made has no cause
		w.outage = err
	}
	return payload, err
}

func (e *Exchange) issuerKeys(ctx context.Context) (*oidc.RemoteKeySet, error) {
	if keys := e.keys.Load(); keys != nil {
		return keys, nil
	}
	ctx = oidc.ClientContext(ctx, e.client)
	provider, err := oidc.NewProvider(ctx, e.link.Issuer)
	if err != nil {
		return nil, err
	}
	var discovered struct {
		KeysURL string `json:"jwks_uri"`
	}
	if err := provider.Claims(&discovered); err != nil {
		return nil, err
	}
	e.keys.CompareAndSwap(nil, oidc.NewRemoteKeySet(context.WithoutCancel(ctx), discovered.KeysURL))
	return e.keys.Load(), nil
}
