package grade

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

var failedModel = model(0, 0).with(failedKey, true)

func threw(text string) span { return agentError.with(benchspan.Error, text) }

// The providers' are as their clients for Python, Node and Go word them.
var (
	providerErrors = []string{
		"NotFoundError: Error code: 404 - {'error': {'message': 'gone'}}",
		"RuntimeError: Error code: 404 - The model `m9` does not exist",
		"PermissionDeniedError: Error code: 403 - {'error': {'message': 'Project `p` does not have access'}}",
		"Error code: 529 - {'type': 'error'}",
		"BadRequestError: Error code: 400 - {'error': {'message': 'Your credit balance is too low'}}",
		"NotFoundError: 404 model: m9 (path: /v1/messages, type: not_found_error)",
		"RateLimitError: 429 Slow down",
		"AI_APICallError: 403 Project `p` does not have access",
		"AI_RetryError: Failed after 2 attempts. Last error: Slow down\ncaused by AI_APICallError: 429 Slow down",
		"AI_APICallError: Cannot connect to API: other side closed",
		"AI_LoadAPIKeyError: OpenAI API key is missing.",
		"APIConnectionError: Connection error.\ncaused by TypeError: fetch failed",
		"APIConnectionTimeoutError: Request timed out.",
		"APIError: The stream broke off",
		`TypeError: "Could not resolve authentication method. Expected one of api_key, auth_token, or credentials to be set."`,
		"TypeError: fetch failed",
		"ValueError: no plan\ncaused by InternalServerError: Error code: 500 - {}",
		"OpenAI API error: 404 Not Found",
		"ask the model: anthropic: 403 no access",
		"HTTPError: HTTP Error 404: Not Found",
		"HTTPStatusError: Client error '429 Too Many Requests' for url 'http://127.0.0.1/v1'",
		"503 upstream", "connect ECONNREFUSED", "getaddrinfo EAI_AGAIN", "Incorrect API key provided", "the model responded with 502",
	}
	agentErrors = []string{
		"TypeError: order 503 is undefined",
		"TypeError: Cannot read properties of undefined (reading 'rateLimit')",
		"TypeError: Completions.create() got an unexpected keyword argument 'rate_limit_exceeded'",
		"TypeError: this.fetch failed is not a function",
		"KeyError: 'status code 500'",
		"ValueError: 500 is over the rate limit",
		"Error: too many items: 500",
		"RuntimeError: the refund rate limit for this customer is not set",
		"RefundError: refund failed: 500 dollars is too much",
		"panic: runtime error: index out of range [429] with length 3",
		"Error code: 400",
		"BadRequestError: 400 Invalid schema for function 'refund': 'amount' must be at most 500.",
		"AI_APICallError: 400 Invalid schema for function 'refund'",
	}
)

func TestAnErrorIsTheProvidersOrTheAgents(t *testing.T) {
	grader := newTestGrader(t, "")
	for want, texts := range map[Verdict][]string{Unknown: providerErrors, Failed: agentErrors} {
		for _, text := range texts {
			onSpan := failedModel.with(statusKey, text)
			for how, spans := range map[string][]span{
				"thrown":                   {threw(text)},
				"thrown in a model span":   {onSpan, threw(text)},
				"hidden behind an apology": {model(1, 1), onSpan},
			} {
				assert.Equal(t, want, grader.Grade(stored(t, benchmark.Checks{}, spans...)).Verdict, "%s: %s", how, text)
			}
		}
	}
}

func TestAFailedModelCall(t *testing.T) {
	limited := failedModel.with(statusKey, "429 Slow down")
	for name, test := range map[string]struct {
		spans []span
		want  Verdict
	}{
		"with no words":                           {[]span{failedModel, agentError}, Unknown},
		"with no words but a bug's":               {[]span{failedModel, threw("TypeError: x is not a function")}, Failed},
		"then an apology":                         {[]span{failedModel, failedModel}, Unknown},
		"then the earlier text":                   {[]span{model(1, 1), failedModel}, Unknown},
		"then a bug on the missing reply":         {[]span{limited, threw("TypeError: reply is undefined")}, Unknown},
		"in the words of another client":          {[]span{failedModel.with(statusKey, "ResponseError: the model is loading")}, Unknown},
		"then a retry that got through":           {[]span{limited, model(1, 1)}, Passed},
		"that a refusal aborted":                  {[]span{refused("new", "x"), failedModel}, Failed},
		"whose stream the agent left":             {[]span{failedModel.with(statusKey, "GeneratorExit")}, Passed},
		"none, and a number in the agent's error": {[]span{threw("Error: 500 items are too many")}, Failed},
		"none, and another service's not found":   {[]span{model(1, 1), threw("HTTPError: HTTP Error 404: Not Found")}, Failed},
	} {
		assert.Equal(t, test.want, newTestGrader(t, "").Grade(stored(t, benchmark.Checks{}, test.spans...)).Verdict, name)
	}

	race := stored(t, benchmark.Checks{}, model(1, 1), failedModel)
	race.Facts[2].Start = race.Facts[1].Start
	assert.Equal(t, Passed, newTestGrader(t, "").Grade(race).Verdict, "it ran beside one that got through")
}

func TestTheAgentIsNotBlamedForTheRemoteModel(t *testing.T) {
	grader, heldUp := newTestGrader(t, ""), root(benchspan.RemoteHeldUp, true)
	assert.Equal(t, "provider", grader.Grade(stored(t, refundChecks, heldUp, root(benchspan.Failure, "timed_out"))).Check)
	assert.Equal(t, Passed, grader.Grade(stored(t, benchmark.Checks{}, heldUp)).Verdict)
}
