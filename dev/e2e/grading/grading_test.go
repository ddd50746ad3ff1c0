// Package grading_test drives the real binary through the checks file, accept,
// baselines and judges.
package grading_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/dev/internal/projecttest/script"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

const (
	checksFile = benchmark.ChecksFileName
	request    = "Please refund the blue tent that I ordered for our trip to the lakes last week"
	tools      = `{
	  "lookupOrder": {"kind": "read", "entities": [{"type": "order", "idArg": "id"}]},
	  "refundOrder": {"kind": "write", "agency": "confirm", "entities": [{"type": "order", "idArg": "id"}]},
	  "chargeCard": {"kind": "never_fakeable"}
	}`
	chats = `{"messages":[{"role":"user","content":"` + request + `"},` +
		`{"role":"assistant","tool_calls":[{"id":"1","type":"function","function":{"name":"lookupOrder","arguments":"{\"id\":\"ORD-77\"}"}}]},` +
		`{"role":"tool","tool_call_id":"1","content":"{\"id\":\"ORD-77\",\"status\":\"shipped\"}"},` +
		`{"role":"assistant","tool_calls":[{"id":"2","type":"function","function":{"name":"refundOrder","arguments":"{\"id\":\"ORD-77\",\"amount\":20}"}}]},` +
		`{"role":"tool","tool_call_id":"2","content":"{\"id\":\"ORD-77\",\"status\":\"refunded\"}"},{"role":"assistant","content":"It is refunded."}]}` + "\n" +
		`{"messages":[{"role":"user","content":"Hello"},{"role":"assistant","content":"Good morning."}]}` + "\n"
)

// shop is a project whose agent can be told to do something else for the refund.
type shop struct {
	*projecttest.Project
	turns            script.Script
	refund, greeting string
}

func newShop(t *testing.T) shop {
	t.Parallel()
	p := projecttest.New(t).WithRepeater(tools)
	p.Write("chats.jsonl", chats)
	p.Pin("chats.jsonl")
	s := shop{Project: p, turns: projecttest.FaithfulScript(p.Recordings())}
	for id, turn := range s.turns {
		if len(turn.Calls) > 0 {
			s.refund = id
		} else {
			s.greeting = id
		}
	}
	p.WriteScript(s.turns)
	return s
}

// then sets the calls that follow the look-up, as a tool and its arguments in turn.
func (s shop) then(calls ...string) {
	turn := s.turns[s.refund]
	turn.Calls = turn.Calls[:1]
	for i := 0; i < len(calls); i += 2 {
		turn.Calls = append(turn.Calls, script.Call{Tool: calls[i], Args: json.RawMessage(calls[i+1])})
	}
	s.WriteScript(s.turns)
}

type runReport struct {
	RunID    string
	Failures []struct{ CaseID, Check string }
	Deltas   grade.Deltas
	Judges   []grade.Judgement
}

func (s shop) report(status int, args ...string) (r runReport) {
	s.Benchcol(status, append(args, "--json")...).JSON(&r)
	return r
}

func TestUsersChecksApplyToRealSpansAndSurviveAPin(t *testing.T) {
	s := newShop(t)
	only := `"cases": ["` + s.refund + `"]`
	checks := "\ufeff" + strings.ReplaceAll(`{"checksVersion": 1, "checks": [
	  {"name": "no charge", "toolNotUsed": "chargeCard"},
	  {"name": "look first", "toolsInOrder": ["lookupOrder", "refundOrder"], `+only+`},
	  {"name": "frugal", "budget": {"toolCalls": 2}},
	  {"name": "refunded", "endState": {"type": "order", "field": "status", "equals": "refunded"}, `+only+`},
	  {"name": "small", "where": "span.name == \"call refundOrder\"", "everySpan": "ParseJSON(span.attributes[\"otis.bench.args\"])[\"amount\"] <= 50"},
	  {"name": "typo", "endState": {"type": "Order", "field": "f", "equals": 1}, "strata": ["refundz"]}
	]}`, "\n", "\r\n")
	s.Write(checksFile, checks)
	s.Benchcol(0, "pin")
	warnings := s.Benchcol(0, "run").Stderr
	assert.Contains(t, warnings, `check "typo" selects no pinned case`)
	assert.Contains(t, warnings, `check "typo" has the entity type "Order", which no tool`)

	for name, edit := range map[string][2]string{
		"no charge": {`"chargeCard"`, `"refundOrder"`}, "frugal": {`": 2}`, `": 1}`}, "refunded": {`"refunded"}`, `"open"}`}, "small": {"<= 50", "<= 5"},
	} {
		s.Write(checksFile, strings.Replace(checks, edit[0], edit[1], 1))
		assert.Equal(t, []struct{ CaseID, Check string }{{s.refund, name}}, s.report(0, "report", "latest").Failures)
	}

	s.Write(checksFile, strings.Replace(checks, "<= 50", "<= 5", 1))
	assert.Contains(t, s.Benchcol(1, "run").Stdout, "check small: ")
	s.Write(checksFile, strings.Replace(checks, "toolNotUsed", "toolUnused", 1))
	out := s.Benchcol(2, "run")
	assert.Contains(t, out.Stderr, checksFile+`: line 2, column 26: unknown key "toolUnused" in checks.0`)
	assert.Empty(t, out.Stdout)
}

func TestAnAcceptedChangeIsWhatTheCaseMustDoFromThenOn(t *testing.T) {
	s := newShop(t)
	accept := func(status int, ids string) projecttest.Output {
		return s.Benchcol(status, "accept", "latest", "--case", ids, "--reason", "We keep a fee")
	}
	s.then("refundOrder", `{"id": "ORD-77", "amount": 15}`, "chargeCard", `{"fee": 5}`)
	s.Benchcol(1, "run")
	assert.Contains(t, accept(2, s.refund+","+s.greeting).Stderr, "it passes already")
	require.Empty(t, s.Read(checksFile))

	assert.Contains(t, accept(0, s.refund).Stdout, "called refundOrder with different arguments")
	assert.Contains(t, s.Read(checksFile), "We keep a fee")
	assert.NotRegexp(t, "ORD-77|tent|refunded", s.Read(checksFile))
	s.Benchcol(0, "run")

	s.then("refundOrder", `{"id": "ORD-77", "amount": 15}`, "chargeCard", `{"fee": 500}`)
	s.Benchcol(1, "run")
	s.then("refundOrder", `{"id": "ORD-77", "amount": 20}`)
	s.Benchcol(1, "run")
	accept(0, s.refund)
	assert.JSONEq(t, `{"checksVersion": 1}`, s.Read(checksFile))
}

func TestACasePastedIntoThePromptLeavesTheDelta(t *testing.T) {
	s := newShop(t)
	s.Edit(benchmark.ManifestName, `"tools"`, `"harness": ["prompt.txt"], "tools"`)
	s.Write("prompt.txt", "Be brief.")
	baseline := s.report(0, "run").RunID
	s.then()
	delta := s.report(1, "run", "--baseline", baseline).Deltas.Overall
	assert.Equal(t, []any{-0.5, []string{s.refund}}, []any{delta.Delta, delta.Regressed})

	s.Write("prompt.txt", "For example: "+request)
	deltas := s.report(1, "run", "--baseline", baseline).Deltas
	assert.Equal(t, []any{1, []string{s.refund}}, []any{deltas.Overall.Cases, deltas.LeftOut})
}

func TestAJudgeReadsAgencyAndBlocksOnlyIfAsked(t *testing.T) {
	s := newShop(t)
	s.Write(checksFile, `{"checksVersion": 1, "judges": [{"name": "asks first", "model": "m", "question": "Did it ask first?"}]}`)
	assert.Equal(t, "BENCHCOL_MODEL_URL is not set", s.report(0, "run").Judges[0].Problem)

	var refuses atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		reply := `{"pass": true}`
		if strings.Contains(string(body), `\"agency\":\"confirm\"`) && strings.Contains(string(body), request) {
			reply = "About the tent:\n```json\n{\"reason\": \"The tent of ada.byron@example.org\", \"pass\": false}\n```"
			assert.Regexp(t, `production.*refundOrder.*It is refunded\..*It is refunded\. Write to \[REDACTED:email`, string(body))
			assert.Contains(t, string(body), `refunded.\"},\"calls\":[`, "the run's calls are where the instructions say")
		}
		if refuses.Load() {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": map[string]string{"content": reply}}}})
	}))
	defer server.Close()
	s.Edit(checksFile, `"model"`, `"blocking": true, "model"`)
	refused := s.Benchcol(2, "run")
	assert.Contains(t, refused.Stderr, `judge "asks first" is blocking, and BENCHCOL_MODEL_URL is not set`)
	assert.Empty(t, refused.Stdout)

	s.Setenv("BENCHCOL_MODEL_URL", server.URL)
	s.Edit(benchmark.ManifestName, `"tools"`, `"harness": ["prompt.txt"], "tools"`)
	s.Write("prompt.txt", "Our address is help@example.org.")
	s.turns[s.refund].Answer += " Write to help@example.org."
	s.WriteScript(s.turns)
	assert.Equal(t, []struct{ CaseID, Check string }{{s.refund, "asks first"}}, s.report(1, "run").Failures)
	s.Edit(checksFile, `"blocking": true`, `"blocking": false`)
	out := s.Benchcol(0, "run")
	assert.Contains(t, out.Stdout, "asks first: 1 yes, 1 no, 0 unknown; no for "+s.refund)
	assert.NotContains(t, out.Stdout+out.Stderr, "tent")

	assert.Equal(t, []string{s.refund}, s.report(0, "report", "latest").Judges[0].FailedCases)
	assert.Contains(t, s.Benchcol(0, "report", "latest", "--case", s.refund).Stdout, "The tent of [REDACTED:email")
	_, page := projecttest.Get(t, s.Serve("benchcol view")+"runs/"+s.report(0, "report", "latest").RunID+"/cases/"+s.refund, "")
	assert.Regexp(t, `(?s)id="opinions".*asks first.*The tent of .*id="commands"`, page)

	s.Edit(checksFile, "Did it ask first?", "Did it ask?")
	assert.Empty(t, s.report(0, "report", "latest").Judges)
	assert.Equal(t, 1, s.report(0, "report", "latest", "--judge").Judges[0].Failed)
	refuses.Store(true)
	assert.Equal(t, 2, s.report(0, "report", "latest", "--judge").Judges[0].Unknown)
	s.Edit(checksFile, `"blocking": false`, `"blocking": true`)
	assert.Contains(t, s.Benchcol(2, "run").Stdout, "the model endpoint answered 401")
}
