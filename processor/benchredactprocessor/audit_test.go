package benchredactprocessor

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func auditing(cfg *Config) { cfg.Audit = true }

func TestAnAuditChangesNothingAndCountsByKindAndKey(t *testing.T) {
	g := newGateway(t, auditing, modes(SurrogatesMask, ContentDetect))
	traces, span := newSpan("Mara")
	span.SetName("mail ida@example.org")
	require.NoError(t, span.Events().AppendEmpty().Attributes().FromRaw(map[string]any{
		"llm.input_messages.0.message.content": "ida@example.org, 4012888888881881",
		"llm.input_messages.1.message.content": "pim@example.org for Mara",
		"clean":                                "a lamp",
	}))
	logs, record := newLog()
	record.Body().SetStr("from 203.0.113.7")
	before := tracesJSON(t, traces) + logsJSON(t, logs)

	assert.Equal(t, before, tracesJSON(t, g.traces(traces))+logsJSON(t, g.logs(logs)))
	assert.Equal(t, []map[string]any{{"to": "ida@example.org"}}, g.labels(map[string]any{"to": "ida@example.org"}))
	assert.Equal(t, map[string]int64{
		"span.name email": 1,
		"llm.input_messages.N.message.content email":     2,
		"llm.input_messages.N.message.content card":      1,
		"llm.input_messages.N.message.content surrogate": 1,
		"log.body ip": 1,
		"to email":    1,
	}, g.counted("audit_findings"))
	assert.Empty(t, g.counted("findings"))
}

func TestAnAuditCountsWhatWouldBeWithheld(t *testing.T) {
	g := newGateway(t, auditing, modes(SurrogatesKeep, ContentWithhold))
	assert.Equal(t, "a lamp", g.prompt("a lamp"))
	assert.Equal(t, map[string]int64{"gen_ai.prompt content": 1}, g.counted("audit_findings"))
}

func TestAPersonalKeyIsNoLabel(t *testing.T) {
	g := newGateway(t, auditing, rules(RuleConfig{Patterns: []string{"falcon"}}))
	for _, key := range []string{"seen.ida@example.org", "seen.sharon_daves", "seen.SharonDaves.ip", "project.falcon", "seen.mokonjo84", "k8s.note"} {
		g.attributes(map[string]any{key: "203.0.113.7"})
	}
	assert.Equal(t, map[string]int64{"(other) ip": 4, "seen.* ip": 1, "k8s.note ip": 1, "attribute.key email": 1, "attribute.key custom": 1},
		g.counted("audit_findings"))
}

func TestUsualKeysAreLabels(t *testing.T) {
	labels := newAudit()
	for key := range setOf(`user.email user.name user.full_name enduser.id client.address url.full db.query.text input.value
		gen_ai.input.messages gen_ai.tool.call.result exception.message exception.stacktrace http.request.header.authorization
		langfuse.observation.input ai.prompt.messages traceloop.entity.input customer.first_name app.billing.phone span.status.message
		aws.dynamodb.table_names rpc.grpc.request.metadata`) {
		assert.Equal(t, key, labels.label(key))
	}
}

func TestLabelsAreBounded(t *testing.T) {
	g := newGateway(t, auditing)
	for i := range maxAuditKeys + 10 {
		g.attributes(map[string]any{fmt.Sprintf("app.%c.%c", 'a'+i/26, 'a'+i%26): "203.0.113.7"})
	}
	counted := g.counted("audit_findings")
	assert.Len(t, counted, maxAuditKeys+1)
	assert.Equal(t, int64(10), counted["(other) ip"])
}
