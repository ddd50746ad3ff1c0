package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	// The major version is ghinstallation's, so that the binary holds one copy.
	api "github.com/google/go-github/v88/github"
)

// GitHub answers 422 to a longer text. It counts characters, and bytes are never fewer.
const (
	maxDescription = 140
	maxComment     = 65536
	maxCheckText   = 65535
)

const requestTimeout = 30 * time.Second

// Client posts to one repository. It waits out rate limits and retries failures
// of the server, within limits.
type Client struct {
	api         *api.Client
	owner, name string
	// patience is when the client stops waiting, and tries each request once.
	patience time.Time
}

// NewClient makes a client for the repository "owner/name". An empty apiURL is github.com's.
func NewClient(apiURL, token, repository string) (*Client, error) {
	return newClient(apiURL, api.WithAuthToken(token), repository)
}

func newClient(apiURL string, credential api.ClientOptionsFunc, repository string) (*Client, error) {
	owner, name, ok := strings.Cut(repository, "/")
	if !ok {
		return nil, fmt.Errorf("the repository is %q, and must be owner/name", repository)
	}
	// The library's own check fails a request without sending it, and retry waits instead.
	options := []api.ClientOptionsFunc{credential, api.WithTimeout(requestTimeout), api.WithDisableRateLimitCheck()}
	if apiURL != "" {
		options = append(options, api.WithURLs(&apiURL, nil))
	}
	client, err := api.NewClient(options...)
	return &Client{api: client, owner: owner, name: name, patience: time.Now().Add(maxWait)}, err
}

// Status is a commit status. State is success, failure or error.
type Status struct {
	Context, State, Description, URL string
}

// SetStatus sets a status on a commit.
func (c *Client) SetStatus(ctx context.Context, sha string, status Status) error {
	body := api.RepoStatus{Context: &status.Context, State: &status.State, Description: new(clip(status.Description, maxDescription))}
	if status.URL != "" {
		body.TargetURL = &status.URL
	}
	return c.retry(ctx, func() error {
		_, _, err := c.api.Repositories.CreateStatus(ctx, c.owner, c.name, sha, body)
		return err
	})
}

// CheckRun is a completed check run. Summary is Markdown.
type CheckRun struct {
	Name, Conclusion, Title, Summary string
}

// AddCheckRun adds a check run to a commit.
func (c *Client) AddCheckRun(ctx context.Context, sha string, run CheckRun) error {
	body := api.CreateCheckRunOptions{
		Name: run.Name, HeadSHA: sha, Status: new("completed"), Conclusion: &run.Conclusion,
		Output: &api.CheckRunOutput{Title: new(clip(run.Title, maxDescription)), Summary: new(clip(run.Summary, maxCheckText))},
	}
	return c.retry(ctx, func() error {
		_, _, err := c.api.Checks.CreateCheckRun(ctx, c.owner, c.name, body)
		return err
	})
}

// SetComment writes the pull request's one comment under key, in place of the last.
func (c *Client) SetComment(ctx context.Context, pullRequest int, key, markdown string) error {
	marker := fmt.Sprintf("<!-- %s -->", key)
	body := &api.IssueComment{Body: new(clip(marker+"\n"+markdown, maxComment))}
	// The search is retried too, since a request that failed may have made the comment.
	return c.retry(ctx, func() error {
		id, err := c.findComment(ctx, pullRequest, marker)
		if err != nil {
			return err
		}
		if id != 0 {
			_, _, err = c.api.Issues.EditComment(ctx, c.owner, c.name, id, body)
			if statusOf(err) != http.StatusNotFound {
				return err
			}
		}
		_, _, err = c.api.Issues.CreateComment(ctx, c.owner, c.name, pullRequest, body)
		return err
	})
}

// findComment gives 0 if there is none. Anyone can write the marker, and could
// edit a result that was put into their comment.
func (c *Client) findComment(ctx context.Context, pullRequest int, marker string) (int64, error) {
	options := &api.IssueListCommentsOptions{ListOptions: api.ListOptions{PerPage: 100}}
	for comment, err := range c.api.Issues.ListCommentsIter(ctx, c.owner, c.name, pullRequest, options) {
		if err != nil {
			return 0, err
		}
		if strings.HasPrefix(comment.GetBody(), marker) && c.wrote(ctx, comment.User) {
			return comment.GetID(), nil
		}
	}
	return 0, nil
}

func (c *Client) wrote(ctx context.Context, author *api.User) bool {
	if author == nil || author.GetType() == "Bot" || strings.HasSuffix(author.GetLogin(), "[bot]") {
		return true
	}
	// Only a person's token may ask who it is.
	self, _, err := c.api.Users.Get(ctx, "")
	return err == nil && self.GetLogin() == author.GetLogin()
}

// IsForbidden reports whether the token lacks the permission for a request.
func IsForbidden(err error) bool {
	return statusOf(err) == http.StatusForbidden
}

func statusOf(err error) int {
	if refusal, ok := errors.AsType[*api.ErrorResponse](err); ok && refusal.Response != nil {
		return refusal.Response.StatusCode
	}
	return 0
}

func clip(text string, limit int) string {
	const ellipsis = "…"
	if len(text) <= limit {
		return text
	}
	end := limit - len(ellipsis)
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + ellipsis
}
