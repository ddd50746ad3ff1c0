package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v7"
	api "github.com/google/go-github/v88/github"
)

const (
	maxTries = 4
	// maxWait is how long one result may be held up. A job is not kept for the hour
	// that a spent allowance can take.
	maxWait = 3 * time.Minute
	// unstatedWait is what GitHub asks for when a limit names no time.
	unstatedWait = time.Minute
)

func (c *Client) retry(ctx context.Context, request func() error) error {
	_, err := backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, classify(request()) },
		backoff.WithMaxTries(maxTries), backoff.WithMaxElapsedTime(max(time.Until(c.patience), time.Nanosecond)))
	if err == nil {
		return nil
	}
	last := backoff.AsRetryError(err).LastErr
	// GitHub's message is left out, since it may quote the request.
	if response := responseOf(last); response != nil { //nolint:bodyclose // the library has closed it
		return &refusedError{status: response.Status, cause: last}
	}
	return last
}

type refusedError struct {
	status string
	cause  error
}

func (e *refusedError) Error() string { return fmt.Sprintf("GitHub answered %s", e.status) }
func (e *refusedError) Unwrap() error { return e.cause }

// classify sorts an error into permanent, retry and slow down.
func classify(err error) error {
	response := responseOf(err) //nolint:bodyclose // the library has closed it
	if response == nil {
		return err
	}
	if seconds, invalid := strconv.Atoi(response.Header.Get("Retry-After")); invalid == nil {
		return backoff.RetryAfter(time.Duration(seconds)*time.Second, err)
	}
	if spent, ok := errors.AsType[*api.RateLimitError](err); ok {
		return backoff.RetryAfter(max(time.Until(spent.Rate.Reset.Time), 0)+time.Second, err)
	}
	if _, ok := errors.AsType[*api.AbuseRateLimitError](err); ok || response.StatusCode == http.StatusTooManyRequests {
		return backoff.RetryAfter(unstatedWait, err)
	}
	if response.StatusCode >= http.StatusInternalServerError {
		return err
	}
	return backoff.Permanent(err)
}

func responseOf(err error) *http.Response {
	if spent, ok := errors.AsType[*api.RateLimitError](err); ok {
		return spent.Response
	}
	if slowed, ok := errors.AsType[*api.AbuseRateLimitError](err); ok {
		return slowed.Response
	}
	if refusal, ok := errors.AsType[*api.ErrorResponse](err); ok {
		return refusal.Response
	}
	return nil
}
