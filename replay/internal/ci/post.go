package ci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/benchcol/benchcol/internal/base/github"
	"github.com/benchcol/benchcol/internal/show/markdown"
)

// post sends the status first, since that is what a merge waits for.
func (j *job) post(ctx context.Context) {
	event, result := j.event, &j.result
	if event == nil {
		return
	}
	if event.SummaryPath != "" {
		j.attempt("write the job summary", appendFile(event.SummaryPath, markdown.Comment(result, markdown.JobSummaryLimit)))
	}
	wantsComment := !j.NoComment && !result.Cached && event.PullRequest != 0
	if j.NoStatus && !wantsComment {
		return
	}
	token := cmp.Or(os.Getenv("GITHUB_TOKEN"), os.Getenv("GH_TOKEN"))
	if token == "" {
		j.warn("nothing was posted, since GITHUB_TOKEN is not set")
		return
	}
	client, err := github.NewClient(event.APIURL, token, event.Repository)
	if err != nil {
		j.attempt("post to GitHub", err)
		return
	}
	if !j.NoStatus {
		j.attempt("set the commit status", needs("statuses", client.SetStatus(ctx, event.SHA, markdown.Status(result, event.RunURL))))
	}
	if wantsComment {
		j.attempt("post the comment", needs("pull-requests", client.SetComment(ctx, event.PullRequest, markdown.CommentKey, markdown.Comment(result, markdown.CommentLimit))))
	}
	// A second check run of the same name could contradict the one of the server's App.
	if remote, _ := j.backend.(*server); !j.NoStatus && (remote == nil || !remote.posts) {
		// The check run repeats the status, so a workflow may well not allow it.
		if err := client.AddCheckRun(ctx, event.SHA, markdown.CheckRun(result)); github.IsForbidden(err) {
			j.log("there is no check run, since the token lacks `checks: write`")
		} else {
			j.attempt("add the check run", err)
		}
	}
}

func needs(permission string, err error) error {
	if github.IsForbidden(err) {
		return fmt.Errorf("%w; the workflow needs the permission `%s: write`", err, permission)
	}
	return err
}

func appendFile(path, text string) error {
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
