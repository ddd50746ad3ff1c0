package github

import (
	"context"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	api "github.com/google/go-github/v93/github"
)

// App is a GitHub App, which posts under its own name.
type App struct {
	apiURL string
	id     int64
	signer jose.Signer
}

// NewApp takes the App's id and its private key as GitHub hands it out, or as
// PKCS #8. An empty apiURL is github.com's.
func NewApp(apiURL string, id int64, keyPEM []byte) (*App, error) {
	block, _ := pem.Decode(keyPEM)
	if block == nil {
		return nil, errors.New("it holds no PEM block")
	}
	key, err := x509.ParsePKCS1PrivateKey(block.Bytes)
	if err != nil {
		parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes) // nil on an error
		if key, _ = parsed.(*rsa.PrivateKey); key == nil {
			return nil, errors.New("it is not an RSA private key")
		}
	}
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: key}, new(jose.SignerOptions).WithType("JWT"))
	return &App{apiURL: apiURL, id: id, signer: signer}, err
}

// Client acts for an hour as the App's installation in the repository "owner/name".
func (a *App) Client(ctx context.Context, repository string) (*Client, error) {
	// GitHub takes at most ten minutes, by a clock that may differ from ours.
	now := time.Now()
	identity, err := jwt.Signed(a.signer).Claims(jwt.Claims{
		Issuer: strconv.FormatInt(a.id, 10), IssuedAt: jwt.NewNumericDate(now.Add(-time.Minute)), Expiry: jwt.NewNumericDate(now.Add(8 * time.Minute)),
	}).Serialize()
	if err != nil {
		return nil, err
	}
	app, err := NewClient(a.apiURL, identity, repository)
	if err != nil {
		return nil, err
	}
	installation, _, err := app.api.Apps.GetRepositoryInstallation(ctx, app.owner, app.name)
	if err != nil {
		return nil, fmt.Errorf("find the App's installation in %s: %w", repository, err)
	}
	token, _, err := app.api.Apps.CreateInstallationToken(ctx, installation.GetID(), &api.InstallationTokenOptions{Repositories: []string{app.name}})
	if err != nil {
		return nil, fmt.Errorf("take the App's token for %s: %w", repository, err)
	}
	return NewClient(a.apiURL, token.GetToken(), repository)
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
