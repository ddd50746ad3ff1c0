package markdown

import (
	"github.com/benchcol/benchcol/internal/base/github"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// CommentKey marks the job's one comment on a pull request.
const CommentKey = "otis-bench"

// Status is the commit status. It is never pending, since nothing would update
// it once the job has gone.
func Status(r *gate.Result, url string) github.Status {
	state := map[grade.Verdict]string{grade.Passed: "success", grade.Failed: "failure", grade.Unknown: "error"}[r.Verdict()]
	return github.Status{Context: "otis/bench", State: state, Description: r.Headline(), URL: url}
}

// CheckRun follows the status. An error is not "neutral", which would satisfy a
// branch protection rule.
func CheckRun(r *gate.Result) github.CheckRun {
	conclusion := map[grade.Verdict]string{grade.Passed: "success", grade.Failed: "failure", grade.Unknown: "action_required"}[r.Verdict()]
	return github.CheckRun{Name: "Otis benchmark", Conclusion: conclusion, Title: r.Headline(), Summary: Comment(r, CommentLimit)}
}
