package github_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/base/github"
	"github.com/benchcol/benchcol/internal/testkit/githubtest"
)

func connect(t *testing.T) (*githubtest.Server, *github.Client) {
	t.Parallel()
	server := githubtest.Start(t)
	client, err := github.NewClient(server.URL, githubtest.Token, githubtest.Repository)
	require.NoError(t, err)
	return server, client
}

func TestTheCommentIsFoundOnAnyPageAndAPersonsCopyIsLeftAlone(t *testing.T) {
	server, client := connect(t)
	server.AddComment("<!-- key -->\ncopied")
	for range 250 {
		server.AddComment("looks good")
	}
	require.NoError(t, client.SetComment(t.Context(), 7, "key", "first"))
	require.NoError(t, client.SetComment(t.Context(), 7, "key", "second"))
	comments := server.State().Comments
	require.Len(t, comments, 252)
	assert.Equal(t, "<!-- key -->\ncopied", comments[0].Body)
	assert.Equal(t, "<!-- key -->\nsecond", comments[251].Body)
}

func TestARetryMakesNoSecondComment(t *testing.T) {
	server, client := connect(t)
	server.Fail(githubtest.Fault{Status: http.StatusBadGateway, Method: http.MethodPost, Applied: true})
	require.NoError(t, client.SetComment(t.Context(), 7, "key", "text"))
	assert.Len(t, server.State().Comments, 1)
}

func TestLongTextsAreCutToFit(t *testing.T) {
	_, client := connect(t)
	long := strings.Repeat("aé", 70000)
	assert.NoError(t, client.SetComment(t.Context(), 7, "key", long))
	assert.NoError(t, client.SetStatus(t.Context(), githubtest.HeadSHA, github.Status{State: "error", Description: long}))
	assert.NoError(t, client.AddCheckRun(t.Context(), githubtest.HeadSHA, github.CheckRun{Name: "n", Conclusion: "failure", Title: long, Summary: long}))
}

func TestWhatIsRetried(t *testing.T) {
	spentUntil := func(wait time.Duration) githubtest.Fault {
		reset := strconv.FormatInt(time.Now().Add(wait).Unix(), 10)
		return githubtest.Fault{Status: 403, Header: map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset}}
	}
	for name, c := range map[string]struct {
		fault    githubtest.Fault
		requests int
	}{
		"server error":       {githubtest.Fault{Status: 503}, 2},
		"403 and a wait":     {githubtest.Fault{Status: 403, Header: map[string]string{"Retry-After": "1"}}, 2},
		"429 and a wait":     {githubtest.Fault{Status: 429, Header: map[string]string{"Retry-After": "0"}}, 2},
		"spent for a moment": {spentUntil(0), 2},
		"spent for an hour":  {spentUntil(time.Hour), 1},
		"no permission":      {githubtest.Fault{Status: 403}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			server, client := connect(t)
			server.Fail(c.fault)
			err := client.SetStatus(t.Context(), githubtest.HeadSHA, github.Status{State: "success"})
			assert.Equal(t, c.requests, server.State().Requests)
			assert.Equal(t, c.requests == 2, err == nil, err)
			assert.Equal(t, name == "no permission", github.IsForbidden(err))
		})
	}
}
