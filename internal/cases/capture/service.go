package capture

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// Service is the form of a request to the agent's service. It holds nothing that a user sent.
type Service struct {
	// Entry has no Start.
	Entry benchmark.HTTPEntry `json:"entry"`
	// LeftOut names what the request also had, such as "the header Authorization".
	LeftOut []string `json:"leftOut,omitzero"`
	// LacksAnswer says that the model's answer was not found in the reply.
	LacksAnswer bool `json:"lacksAnswer,omitzero"`

	// rank orders the forms of several requests.
	rank []bool
}

func describeService(v *visit, form *requestForm, reply *reply, answer place, hasAnswer bool) *Service {
	s := &Service{Entry: benchmark.HTTPEntry{URL: "http://" + v.address + route(v.url.EscapedPath(), form.ids)}}
	members, _ := form.body.(map[string]any)
	hasChat := members["messages"] == benchmark.PlaceChat.String() || members["messages"] == benchmark.PlaceMessages.String()
	switch {
	case reply.isOpenAI && hasChat:
		delete(members, "messages")
		s.Entry.Format = benchmark.FormatOpenAI
	case reply.isAISDK && members != nil:
		s.Entry.Format = benchmark.FormatAISDK
		for name, usual := range s.Entry.Request().(map[string]any) {
			if given, isGiven := members[name]; given == usual {
				delete(members, name)
			} else if !isGiven && name == "messages" {
				members[name] = nil
			}
		}
	default:
		s.Entry.Format, s.Entry.Answer, s.Entry.Event, s.LacksAnswer = benchmark.FormatTemplate, answer.path, answer.event, !hasAnswer
	}
	if members == nil || len(members) > 0 {
		s.Entry.Body = jsonvalue.Encode(form.body)
	}
	for _, path := range form.leftOut {
		s.LeftOut = append(s.LeftOut, "the member "+path)
	}
	s.addHeadersAndQuery(v)
	// A page may have routes for titles and the like, and a later turn may add a session that only the service could know.
	s.rank = []bool{hasAnswer, form.hasTools, s.Entry.SendsHistory(), s.Entry.Event != ""}
	return s
}

func (s *Service) outranks(other *Service) bool {
	for i, has := range s.rank {
		if has != other.rank[i] {
			return has
		}
	}
	return false
}

var (
	routeWord     = regexp.MustCompile(`^(v\d{1,2}([a-z]+\d?)?|[A-Za-z_.:-]{0,31})$`)
	collection    = regexp.MustCompile(`^(sessions|conversations|threads|chats|users|customers)$`)
	sessionHeader = regexp.MustCompile(`(?i)^(x-)?(session|conversation|thread|chat)-?id$`)
	secretHeader  = regexp.MustCompile(`(?i)^(authorization|cookie)$|key|token|secret`)
)

// route puts ${SESSION} in the place of each id in a path.
func route(path string, ids []string) string {
	segments := strings.Split(path, "/")
	for i, segment := range slices.Backward(segments) {
		namesOne := i > 0 && collection.MatchString(segments[i-1]) && !slices.Contains([]string{"messages", "stream", "send", "chat", "new"}, segment)
		if segment != "" && (namesOne || !routeWord.MatchString(segment) || slices.Contains(ids, segment)) {
			segments[i] = benchmark.PlaceSession.String()
		}
	}
	return strings.Join(segments, "/")
}

var secretVariable = regexp.MustCompile(`^[A-Z\d_]*(KEY|TOKEN|SECRET|PASSWORD)[A-Z\d_]*$`)

// fromVariable writes a header in terms of the exported variable that has its secret, or gives "".
func fromVariable(header string) string {
	secret := strings.TrimPrefix(header, "Bearer ")
	for _, variable := range slices.Sorted(slices.Values(os.Environ())) {
		if name, value, _ := strings.Cut(variable, "="); value != "" && value == secret && secretVariable.MatchString(name) {
			return strings.TrimSuffix(header, secret) + "${env:" + name + "}"
		}
	}
	return ""
}

func (s *Service) addHeadersAndQuery(v *visit) {
	headers := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(v.headers)) {
		switch {
		case sessionHeader.MatchString(name):
			headers[name] = benchmark.PlaceSession.String()
		case secretHeader.MatchString(name) && fieldName.MatchString(name):
			if template := fromVariable(v.headers.Get(name)); template != "" {
				headers[name] = template
			} else {
				s.LeftOut = append(s.LeftOut, "the header "+name)
			}
		}
	}
	if len(headers) > 0 {
		s.Entry.Headers = headers
	}
	separator, query := "?", v.url.Query()
	for _, name := range slices.Sorted(maps.Keys(query)) {
		switch value := query.Get(name); {
		case !fieldName.MatchString(name):
		case idName.MatchString(name):
			s.Entry.URL, separator = s.Entry.URL+separator+name+"="+benchmark.PlaceSession.String(), "&"
		case value == "true" || value == "false":
			s.Entry.URL, separator = s.Entry.URL+separator+name+"="+value, "&"
		default:
			s.LeftOut = append(s.LeftOut, "the query parameter "+name)
		}
	}
}
