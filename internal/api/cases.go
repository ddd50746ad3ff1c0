package api

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

const parallelFetches = 8

// RecordingList describes recordings without their text.
type RecordingList struct {
	Recordings []store.RecordingInfo `json:"recordings"`
}

// VersionList describes the versions that were pinned or run through a server.
type VersionList struct {
	Versions []store.VersionInfo `json:"versions"`
}

// Recordings is store.Recordings on the server's store.
func (c *Client) Recordings(ctx context.Context, selector benchmark.Labels) ([]store.RecordingInfo, error) {
	query := url.Values{"workflow": {selector.Workflow}, "version": {selector.Version}, "environment": {selector.Environment}}
	var list RecordingList
	if err := c.call(ctx, http.MethodGet, Prefix+"/recordings?"+query.Encode(), nil, &list); err != nil {
		return nil, fmt.Errorf("list the recordings on %s: %w", c, err)
	}
	return list.Recordings, nil
}

// Recording is store.Recording on the server's store, with the same errors.
func (c *Client) Recording(ctx context.Context, id string) (recording *benchmark.Sealed, err error) {
	body, err := c.sendAuthorized(ctx, request{method: http.MethodGet, url: c.url(Prefix + "/recordings/" + url.PathEscape(id))})
	switch {
	case HasStatus(err, http.StatusGone):
		err = store.ErrErased
	case HasStatus(err, http.StatusNotFound):
		err = store.ErrNotFound
	case err == nil && benchmark.ShortID("rec", benchmark.Hash(body)) != id:
		err = fmt.Errorf("the bytes that %s served do not match their hash", c)
	case err == nil:
		recording, err = benchmark.OpenRecording(body)
	}
	if err != nil {
		return nil, fmt.Errorf("recording %s: %w", id, err)
	}
	return recording, nil
}

// EachRecording fetches recordings several at a time, and calls visit with what
// Recording gives for each, never concurrently. An error from visit ends it.
func (c *Client) EachRecording(ctx context.Context, ids []string, visit func(id string, recording *benchmark.Sealed, err error) error) error {
	group, fetching := errgroup.WithContext(ctx)
	group.SetLimit(parallelFetches)
	var visiting sync.Mutex
	for _, id := range ids {
		if fetching.Err() != nil {
			break
		}
		group.Go(func() error {
			recording, err := c.Recording(fetching, id)
			visiting.Lock()
			defer visiting.Unlock()
			return visit(id, recording, err)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return context.Cause(ctx)
}

// AddVersion tells the server of a version.
func (c *Client) AddVersion(ctx context.Context, lockfile *benchmark.Lockfile) error {
	if err := c.call(ctx, http.MethodPost, Prefix+"/versions", lockfile, nil); err != nil {
		return fmt.Errorf("add the version to %s: %w", c, err)
	}
	return nil
}
