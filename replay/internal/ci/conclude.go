package ci

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/benchcol/benchcol/internal/base/encrypt"
	"github.com/benchcol/benchcol/internal/base/textfile"
	"github.com/benchcol/benchcol/internal/privacy/policy"
	"github.com/benchcol/benchcol/internal/show/markdown"
	"github.com/benchcol/benchcol/internal/show/report"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/store/artifact"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

const (
	commentFile = "comment.md"
	junitFile   = "junit.xml"
)

// clearOutputs removes what an earlier job left, which would pass for this one's
// if this one were killed.
func (j *job) clearOutputs() error {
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
func (j *job) conclude(ctx context.Context, err error) error {
	result := &j.result
	note := func(more error) {
		if err = errors.Join(err, more); err != nil {
			result.Error = err.Error()
		}
	}
	note(store.MakeDir(j.Out))
	remote, hasServer := j.backend.(*server)
	switch {
	case j.shard.IsPart():
		note(j.shard.Save(j.Out, result))
	case j.backend != nil && !result.Cached:
		note(j.backend.Finish(ctx, result))
	case hasServer:
		j.attempt("ask the server for its check run", remote.Finish(ctx, result))
	}
	j.attempt("keep the verdict with the run", j.keepVerdict(ctx))
	if !j.shard.IsPart() {
		j.post(ctx)
		j.attempt("write the report files", j.writeFiles())
	}
	j.attempt("write the artifact", j.writeArtifact(ctx))
	if hasServer {
		j.attempt("close the connection to the server", remote.Close())
	}
	if j.project != nil {
		j.attempt("close the store", j.project.Close())
	}
	return err
}

func (j *job) keepVerdict(ctx context.Context) error {
	switch {
	case len(j.runIDs) > 0:
		return j.result.Keep(ctx, j.project.Store)
	case len(j.result.MainRuns) > 0:
		return j.keepMerged(ctx)
	}
	return nil
}

func (j *job) attempt(what string, err error) {
	if err != nil {
		j.warn(fmt.Sprintf("could not %s: %v", what, err))
	}
}

func (j *job) writeFiles() error {
	junit, err := report.JUnit(&j.result)
	return errors.Join(err,
		textfile.Write(filepath.Join(j.Out, commentFile), []byte(markdown.Comment(&j.result, markdown.CommentLimit)), 0o644),
		textfile.Write(filepath.Join(j.Out, junitFile), junit, 0o644))
}

// writeArtifact leaves one for a green job too if a case run did not pass, since
// only the artifact can show why a case is flaky.
func (j *job) writeArtifact(ctx context.Context) error {
	findings := j.result.Findings()
	if len(j.runIDs) == 0 || (j.result.Verdict() == grade.Passed && len(findings) == 0) {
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
	content := artifact.Content{Store: j.project.Store, RunID: j.runIDs[0], RunIDs: j.runIDs, Logs: filepath.Join(j.Out, "runs")}
	if content.Policy, err = policy.Load(ctx, j.project.Settings.Root, j.CollectorConfig); err != nil {
		return err
	}
	for i, finding := range findings {
		if i == 0 {
			content.RunID = finding.RunID
		}
		if recording := j.project.Version.Recordings.Open(finding.Case.ID); recording != nil {
			content.Recordings = append(content.Recordings, recording)
		}
	}
	path := filepath.Join(j.Out, artifact.FileName)
	if err := artifact.Write(ctx, path, key, content); err != nil {
		return err
	}
	j.artifact = path
	return nil
}
