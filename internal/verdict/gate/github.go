package gate

import "github.com/benchcol/benchcol/internal/base/github"

// CommentKey marks the job's one comment on a pull request.
const CommentKey = "otis-bench"

// Status is the commit status. It is never pending, since nothing would update
// it once the job has gone.
func (r *Result) Status(url string) github.Status {
	return github.Status{Context: "otis/bench", State: string(r.Outcome()), Description: r.Headline(), URL: url}
}

// CheckRun follows the status. An error is not "neutral", which would satisfy a
// branch protection rule.
func (r *Result) CheckRun() github.CheckRun {
	conclusion := map[Outcome]string{Success: "success", Failure: "failure", Error: "action_required"}[r.Outcome()]
	return github.CheckRun{Name: "Otis benchmark", Conclusion: conclusion, Title: r.Headline(), Summary: r.Markdown(CommentLimit)}
}
