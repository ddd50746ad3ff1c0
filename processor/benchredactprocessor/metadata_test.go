package benchredactprocessor

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInfrastructureIsLeftAlone(t *testing.T) {
	own := map[string]any{
		"k8s.pod.ip": "10.4.7.19", "host.ip": []any{"10.4.0.2", "fe80::ab12:34"}, "server.address": "203.0.113.7:443",
		"k8s.node.name": "ip-10-4-0-2.ec2.internal", "k8s.pod.name": "sharon-415-555-0132", "host.name": "Sharon-Daves",
		"cloud.account.id": "4012888888881881", "service.version": "10.2.14.3", "service.name": "Sharon Daves",
	}
	for _, content := range []ContentMode{ContentDetect, ContentWithhold} {
		g := newGateway(t, modes(SurrogatesKeep, content))
		assert.Equal(t, own, g.attributes(own))
		traces, _ := newSpan()
		resource := traces.ResourceSpans().At(0).Resource().Attributes()
		require.NoError(t, resource.FromRaw(own))
		g.traces(traces)
		assert.Equal(t, own, resource.AsRaw())
	}
}

func TestInfrastructureShieldsNobodyElse(t *testing.T) {
	g := newGateway(t, rules(RuleConfig{Keys: []string{"host.name"}, Patterns: []string{"falcon"}}))
	for key, c := range map[string]struct{ value, want string }{
		"client.address":       {"203.0.113.7", "[REDACTED:ip]"},
		"network.peer.address": {"203.0.113.7", "[REDACTED:ip]"},
		"k8s.pod.label.owner":  {"ida@example.org", "[REDACTED:email]"},
		"service.name":         {"ida@example.org", "[REDACTED:email]"},
		"gen_ai.prompt":        {`{"k8s.pod.ip":"203.0.113.7"}`, `{"k8s.pod.ip":"[REDACTED:ip]"}`},
		"host.name":            {"web-1", "[REDACTED:custom]"},
		"k8s.pod.name":         {"falcon-1", "[REDACTED:custom]-1"},
	} {
		assert.Equal(t, c.want, g.attributes(map[string]any{key: c.value})[key], key)
	}
	off := newGateway(t, func(cfg *Config) { cfg.DefaultAllowKeys = new(false) })
	assert.Equal(t, map[string]any{"k8s.pod.ip": "[REDACTED:ip]"}, off.attributes(map[string]any{"k8s.pod.ip": "10.4.7.19"}))
}

func TestAProgramsNameIsNoPersons(t *testing.T) {
	traces, span := newSpan()
	span.SetName("invoke_agent Sharon Daves")
	require.NoError(t, span.Attributes().FromRaw(map[string]any{
		"gen_ai.agent.name": "Sharon Daves", "gen_ai.request.model": "Claude", "user.full_name": "Claude Daves",
		"session.id": "chat with Claude Daves", "error.type": "no order was found for Claude Daves",
	}))
	newGateway(t, rules(RuleConfig{NameList: true})).traces(traces)
	assert.Equal(t, "invoke_agent Sharon Daves", span.Name())
	assert.Equal(t, map[string]any{
		"gen_ai.agent.name": "Sharon Daves", "gen_ai.request.model": "Claude", "user.full_name": "[REDACTED:name]",
		"session.id": "chat with [REDACTED:name]", "error.type": "no order was found for [REDACTED:name]",
	}, span.Attributes().AsRaw())
}

func TestWithholdKeepsWhatBackendsNeed(t *testing.T) {
	needed := map[string]any{
		"langfuse.observation.type": "generation", "langfuse.observation.level": "WARNING", "langfuse.observation.model.name": "gpt-4.1",
		"langfuse.observation.usage_details":         `{"input": 12, "prompt_tokens_details": {"cached_tokens": 3}}`,
		"langfuse.observation.cost_details":          `{"input": 0.00012, "total": 1.5e-4}`,
		"langfuse.observation.model.parameters":      `{"temperature": "0.2", "max_tokens": 50, "stream": false}`,
		"langfuse.observation.completion_start_time": `"2026-03-02T10:00:00.120Z"`,
		"langfuse.observation.prompt.name":           "refunds", "langfuse.observation.prompt.version": int64(4),
		"langfuse.environment": "staging", "langfuse.release": "v2.1.24", "langfuse.version": "3", "langfuse.trace.name": "support chat",
		"langfuse.session.id": "s-1", "langfuse.user.id": "u-1", "session.id": "s-1", "user.id": "u-1", "langfuse.trace.tags": []any{"beta"},

		"openinference.span.kind": "LLM", "openinference.project.name": "shop", "llm.token_count.total": int64(15), "llm.cost.total": 0.2,
		"llm.prompt_template.version": "v1", "tag.tags": []any{"beta"}, "agent.name": "Triage", "graph.node.parent_id": "plan",
		"retrieval.documents.0.document.id": "kb-12", "retrieval.documents.0.document.score": 0.9, "reranker.model_name": "mini",

		"gen_ai.prompt.name": "refunds", "gen_ai.response.finish_reasons": []any{"stop"}, "gen_ai.conversation.id": "c-1",
		"gen_ai.request.temperature": 0.2, "openai.request.service_tier": "flex",
	}
	assert.Equal(t, needed, newGateway(t, modes(SurrogatesKeep, ContentWithhold)).attributes(needed))
}

func TestWithholdLetsNoContentRideOnMetadata(t *testing.T) {
	g := newGateway(t, modes(SurrogatesKeep, ContentWithhold))
	const text = "[REDACTED:content]"
	for _, c := range []struct {
		key         string
		value, want any
	}{
		{"langfuse.observation.input", 42, text},
		{"langfuse.observation.status_message", "no lamp", text},
		{"langfuse.observation.metadata.topic", "lamp", text},
		{"langfuse.trace.name", "where is the lamp that I ordered last week", text},
		{"langfuse.user.id", "ida@example.org", "[REDACTED:email]"},
		{"langfuse.observation.usage_details", "the lamp", text},
		{"langfuse.observation.usage_details", `{"input": 1, "note": "lam`, `"` + text + `"`},
		{"langfuse.observation.cost_details", map[string]any{"note": "lamp"}, `{"note":"` + text + `"}`},
		{"llm.prompt_template.variables", `{"item":"lamp"}`, `"` + text + `"`},
		{
			"llm.invocation_parameters",
			`{"model":"gpt-4.1","top_p":1,"user":"lamp","stop":["lamp"],"the lamp":1,"metadata":{"lamp":1},"reasoning":{"effort":"low","summary":"a lamp"}}`,
			`{"model":"gpt-4.1","top_p":1,"user":"` + text + `","stop":"` + text + `","metadata":"` + text + `","reasoning":{"effort":"low","summary":"` + text + `"}}`,
		},
	} {
		assert.Equal(t, c.want, g.attributes(map[string]any{c.key: c.value})[c.key], c.key)
	}
}

func TestAnEndUserIsNoMetadata(t *testing.T) {
	g := newGateway(t)
	for key, value := range map[string]string{
		"user.name": "sdaves", "user.full_name": "Sharon Daves", "user.email": "sd@example.org", "user.id": "sd@example.org",
		"enduser.id": "auth0|48213", "enduser.name": "Sharon Daves", "enduser.email": "sd@example.org",
	} {
		assert.Regexp(t, `^\[REDACTED:[a-z]+\]$`, g.attributes(map[string]any{key: value})[key], key)
	}
}
