package github

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	"github.com/bradleyfalzon/ghinstallation/v2"
	api "github.com/google/go-github/v88/github"
)

// App is a GitHub App, which posts under its own name.
type App struct {
	apiURL   string
	identity ghinstallation.AppsTransport
}

// NewApp takes the App's id and its private key as GitHub hands it out, or as
// PKCS #8. An empty apiURL is github.com's.
func NewApp(apiURL string, id int64, keyPEM []byte) (*App, error) {
	identity, err := ghinstallation.NewAppsTransport(http.DefaultTransport, id, keyPEM)
	if err != nil {
		return nil, fmt.Errorf("it is not an RSA private key in PEM: %w", err)
	}
	identity.BaseURL = cmp.Or(apiURL, identity.BaseURL)
	return &App{apiURL, *identity}, nil
}

// Client acts for an hour as the App's installation in the repository "owner/name".
func (a *App) Client(ctx context.Context, repository string) (*Client, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*requestTimeout)
	defer cancel()
	identity := a.identity // taking a token writes to it
	app, err := newClient(a.apiURL, api.WithTransport(&identity), repository)
	if err != nil {
		return nil, err
	}
	installation, _, err := app.api.Apps.GetRepositoryInstallation(ctx, app.owner, app.name)
	if err != nil {
		return nil, fmt.Errorf("find the App's installation in %s: %w", repository, err)
	}
	installed := ghinstallation.NewFromAppsTransport(&identity, installation.GetID())
	installed.InstallationTokenOptions = &api.InstallationTokenOptions{Repositories: []string{app.name}}
	token, err := installed.Token(ctx)
	if err != nil {
		return nil, fmt.Errorf("take the App's token for %s: %w", repository, err)
	}
	return NewClient(a.apiURL, token, repository)
}

// PullRequestHead is the commit that a pull request proposes now.
func (c *Client) PullRequestHead(ctx context.Context, number int) (sha string, err error) {
	err = c.retry(ctx, func() error {
		pull, _, err := c.api.PullRequests.Get(ctx, c.owner, c.name, number)
		sha = pull.GetHead().GetSHA()
		return err
	})
	return sha, err
}
