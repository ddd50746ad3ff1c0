package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/benchcol/benchcol/internal/base/encrypt"
	"github.com/benchcol/benchcol/internal/base/github"
	"github.com/benchcol/benchcol/internal/base/textfile"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/store/artifact"
	"github.com/benchcol/benchcol/internal/verdict/gate"
)

const (
	commentFile = "comment.md"
	junitFile   = "junit.xml"
)

// clearOutputs removes what an earlier job left, which would pass for this one's
// if this one were killed.
func (j *ciJob) clearOutputs() error {
	names := []string{commentFile, junitFile, artifact.FileName}
	if j.shard.IsPart() {
		names = append(names, j.shard.FileName())
	}
	for _, name := range names {
		if err := os.Remove(filepath.Join(j.Out, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// conclude keeps and publishes the result of a job that ended with err, and
// returns that with what could not be kept. A failure to publish is only a
// warning, so that it changes no verdict.
func (j *ciJob) conclude(ctx context.Context, err error) error {
	result := &j.result
	note := func(more error) {
		if err = errors.Join(err, more); err != nil {
			result.Error = err.Error()
		}
	}
	note(store.MakeDir(j.Out))
	if j.shard.IsPart() {
		note(j.shard.Save(j.Out, result))
	} else {
		if j.backend != nil && !result.Cached {
			note(j.backend.Finish(ctx, result))
		}
		if j.server != nil && result.Cached {
			j.attempt("ask the server for its check run", j.backend.Finish(ctx, result))
		}
		j.post(ctx)
		j.attempt("write the report files", j.writeFiles())
	}
	j.attempt("write the artifact", j.writeArtifact(ctx))
	if j.server != nil {
		j.attempt("close the connection to the server", j.server.Close())
	}
	if j.db != nil {
		j.attempt("close the store", j.db.Close())
	}
	return err
}

func (j *ciJob) attempt(what string, err error) {
	if err != nil {
		j.warn(fmt.Sprintf("could not %s: %v", what, err))
	}
}

func (j *ciJob) writeFiles() error {
	junit, err := j.result.JUnit()
	return errors.Join(err,
		textfile.Write(filepath.Join(j.Out, commentFile), []byte(j.result.Markdown(gate.CommentLimit)), 0o644),
		textfile.Write(filepath.Join(j.Out, junitFile), junit, 0o644))
}

func (j *ciJob) writeArtifact(ctx context.Context) error {
	if len(j.runIDs) == 0 || j.result.Outcome() == gate.Success {
		return nil
	}
	key, err := encrypt.KeyFromEnv()
	if errors.Is(err, encrypt.ErrNoKey) {
		j.log("there is no artifact, since %v", err)
		return nil
	}
	if err != nil {
		return err
	}
	content := artifact.Content{Store: j.db, RunID: j.runIDs[0], RunIDs: j.runIDs, Logs: filepath.Join(j.Out, "runs")}
	for i, finding := range j.result.Findings() {
		if i == 0 {
			content.RunID = finding.RunID
		}
		content.Recordings = append(content.Recordings, j.version.Recordings.Open(finding.Case.ID))
	}
	path := filepath.Join(j.Out, artifact.FileName)
	if err := artifact.Write(ctx, path, key, content); err != nil {
		return err
	}
	j.artifact = path
	return nil
}

// post sends the status first, since that is what a merge waits for.
func (j *ciJob) post(ctx context.Context) {
	event, result := j.event, &j.result
	if event == nil {
		return
	}
	if event.SummaryPath != "" {
		j.attempt("write the job summary", appendFile(event.SummaryPath, result.Markdown(gate.JobSummaryLimit)))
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
		j.attempt("set the commit status", needs("statuses", client.SetStatus(ctx, event.SHA, result.Status(event.RunURL))))
	}
	if wantsComment {
		j.attempt("post the comment", needs("pull-requests", client.SetComment(ctx, event.PullRequest, gate.CommentKey, result.Markdown(gate.CommentLimit))))
	}
	if !j.NoStatus && !j.serverPostsCheckRun() {
		// The check run repeats the status, so a workflow may well not allow it.
		if err := client.AddCheckRun(ctx, event.SHA, result.CheckRun()); github.IsForbidden(err) {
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
