package grade

import (
	"regexp"
	"slices"
	"strings"
)

// blame is whose failure an error's text shows. The stronger claim is the greater.
type blame int

const (
	blameNobody blame = iota
	blameAgent
	// blameSomeServer is a 403 or a 404 that may be the provider's or the agent's own service's.
	blameSomeServer
	blameProvider
)

// The Node and Python hosts give an error as "Class: message", and after this the
// same of each of its causes.
const causedBy = "\ncaused by "

var (
	// bugClass starts an error that a language raises for a fault in the code,
	// whatever its message goes on to quote.
	bugClass = regexp.MustCompile(`^(\w+\.)*(panic|(Type|Reference|Range|Syntax|Eval|URI|Key|Index|Lookup|Name|UnboundLocal|Attribute|Value|Assertion|` +
		`ZeroDivision|Overflow|Recursion|Import|ModuleNotFound|NotImplemented|FileNotFound|Validation|Zod|Unicode\w+)Error)\b`)
	// providerAnyway is what clients raise in those classes too.
	providerAnyway = regexp.MustCompile(`^TypeError: ("?Could not resolve authentication method|fetch failed$|terminated$)`)

	// sdkStatus is how the providers' own clients give a status.
	sdkStatus = regexp.MustCompile(`(?:Error code:|anthropic:|API error:|(?:APIError|APIStatusError|APICallError|ApiError|ClientError|ServerError|` +
		`NotFoundError|PermissionDeniedError|BadRequestError):|/(?:chat/completions|responses|messages)":) ([45]\d\d)\b`)
	// httpStatus is how any client may.
	httpStatus = regexp.MustCompile(`(?i)(?:\b(?:status(?:.?code)?|http(?:/[\d.]+)?(?:.?error)?|error.?code|(?:api|client|server|provider|upstream) error|` +
		`(?:api|model|provider|server|upstream|openai|anthropic) (?:failed|returned|responded|answered)|request failed|responded)(?: with)?\W{0,3}([45]\d\d)\b)` +
		`|(?:^|: )([45]\d\d)\W{1,3}(?:\{|status code|client error|server error|upstream|too many requests|rate.?limit|overloaded|unauthorized|forbidden|not found)`)
	// leadingStatus is enough on a model's span, where it can be little else.
	leadingStatus = regexp.MustCompile(`^(?:Error: )?([45]\d\d)\b`)

	// outage is how clients name a service that is down, overloaded or out of reach,
	// and an account or a model that it will not serve.
	outage = regexp.MustCompile(`\b(RateLimitError|OverloadedError|AuthenticationError|InternalServerError|ServiceUnavailable\w*|APIConnection\w*Error|APITimeoutError|` +
		`LoadAPIKeyError|AI_LoadAPIKeyError|ThrottlingException|AccessDeniedException|RESOURCE_EXHAUSTED|ResourceExhausted|` +
		`RemoteDisconnected|RemoteProtocolError|Connect(ion)?(Error|Timeout)|ReadTimeout|ECONNREFUSED|ECONNRESET|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|` +
		`rate_limit_(error|exceeded)|(overloaded|authentication|permission|not_found|server|api)_error|insufficient_quota|model_not_found|DeploymentNotFound)\b` +
		`|\bAPI(Status)?Error: [^4]|(^|: )(Connection error|Request timed out|Overloaded)\.?$|Rate limit reached for|OpenAIError: .*API_KEY` +
		`|(?i:too many requests|(service|provider|model)( is)?( currently)? (unavailable|overloaded)|bad gateway|gateway time-?out|internal server error` +
		`|server had an error|connection (refused|reset)|cannot connect to api|fetch failed$|socket hang up|remote end closed|no such host` +
		`|name or service not known|name resolution|(invalid|incorrect).(x.)?api.?key|api key not valid|credit balance|exceeded your current quota` +
		`|\bmodel\W+(\S+ )?(does not exist|(is |was )?not found|has been (deprecated|decommissioned|retired))|model identifier is invalid)`)

	// remoteWords are in most errors of a call over the network, and few others.
	remoteWords = regexp.MustCompile(`API|Api|EOF|(?i:\bapi\b|http|connect|time.?out|timed out|deadline|server|service|provider|model|\bllm|stream|` +
		`unavailable|overload|throttl|quota|network|socket|status|abort|cancel|outage)`)
)

// blameFor reads an error with its causes. The provider's failure explains what
// the agent's code then raised.
func blameFor(text string, statuses ...*regexp.Regexp) (whose blame) {
	for link := range strings.SplitSeq(text, causedBy) {
		whose = max(whose, blameForOne(strings.TrimSpace(link), statuses))
	}
	return whose
}

func blameForOne(text string, statuses []*regexp.Regexp) blame {
	status := statusIn(text, sdkStatus)
	isSDK := status != ""
	switch {
	case providerAnyway.MatchString(text):
		return blameProvider
	case bugClass.MatchString(text) && !isSDK:
		return blameAgent
	case !isSDK:
		status = statusIn(text, append(statuses, httpStatus)...)
	}
	switch {
	case outage.MatchString(text), strings.HasPrefix(status, "5"), slices.Contains([]string{"401", "402", "408", "429"}, status):
		return blameProvider
	case slices.Contains([]string{"403", "404", "410"}, status):
		if isSDK {
			return blameProvider
		}
		return blameSomeServer
	case status != "": // the request was at fault
		return blameAgent
	}
	return blameNobody
}

func statusIn(text string, forms ...*regexp.Regexp) string {
	for _, form := range forms {
		if match := form.FindStringSubmatch(text); match != nil {
			return strings.Join(match[1:], "")
		}
	}
	return ""
}
