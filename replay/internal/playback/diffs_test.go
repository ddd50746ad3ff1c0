package playback

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/policy"
	"github.com/benchcol/benchcol/internal/privacy/surrogate"
	"github.com/benchcol/benchcol/replay/internal/tape"
)

func prompted(system string) agent {
	return agent{request: func(r *tape.Request) { r.System = system }}
}

func underPrompt(system string) string { return strings.Replace(recorded, "Be brief.", system, 1) }

func spell(d suite.Diff) string {
	return strings.TrimSpace(fmt.Sprint(d.Path, " ", d.Changes, " ", d.Note()))
}

func TestEachKindOfFindingHasItsDiff(t *testing.T) {
	attach := func(r *tape.Request) {
		r.Messages[0].Content = append(r.Messages[0].Content[:1], benchmark.Part{Type: benchmark.PartFile, Data: "c2VjcmV0"})
	}
	for want, a := range map[string]agent{
		`system [Be [-brief-]{+kind+}.]`:                                 prompted("Be\n kind.\r\n"),
		`model [[-openai/small-2026-01-02-]{+large+}]`:                   {request: func(r *tape.Request) { r.Model = "large" }},
		`tools.refund.description [[-Pays-]{+Charges+}.]`:                editTools("Pays", "Charges"),
		`tools.refund.schema [properties.id.type: [-string-]{+number+}]`: editTools("string", "number"),
		`calls.refund.args [id: [-A-]{+C+} rush: {+true+}]`:              editFirstCall("refund", `{"id": "C", "rush": true, "requestId": "9"}`),
		`calls.refund [[-{"id":"A"}-]]`:                                  editFirstCall("charge", `{"id": "A"}`),
		`calls.refund [{+{"id":"A"}+}]`:                                  {calls: func(c benchmark.Content) benchmark.Content { return append(c, c[0]) }},
		`output [[-Done-]{+Sorry+}.]`:                                    {answer: func(*Playback, string) string { return "Sorry." }},
		`messages.user [Refund [-both-]{+one+}.]`:                        {request: func(r *tape.Request) { r.Messages[0].Content[0].Text = "Refund one." }},
		`messages.user [{+An attachment of 8 bytes+}]`:                   {request: attach},
		`messages.tool.refund [paid: [-2-]{+3+}]`:                        {result: func(r jsontext.Value) jsontext.Value { return jsontext.Value(strings.Replace(string(r), "2", "3", 1)) }},
		`tools.refund [[-{"description":"Pays.","name":"refund","schema":{"properties":{"id":{"type":"string"}}}}-]]`: editTools("refund", "repay"),
	} {
		diffs := a.play(t, recorded).Diffs
		require.NotEmpty(t, diffs, want)
		assert.Equal(t, want, spell(diffs[0]))
	}
	assert.Empty(t, agent{}.play(t, recorded).Diffs)
}

func TestADiffLeavesOutWhatIsNoDivergence(t *testing.T) {
	monday := prompted("Today is 2027-01-04. Pay up to $20.").play(t, underPrompt("Today is 2026-03-02. Pay up to $200."))
	friday := prompted("Today is 2027-01-04. Pay up to $20.").play(t, underPrompt("Today is 6 March 2026. Pay up to $200."))
	assert.Equal(t, "system [Today is [date-or-id]. Pay up to [-$200-]{+$20+}.]", spell(monday.Diffs[0]))
	assert.Equal(t, monday.Diffs[0].Edit, friday.Diffs[0].Edit)
}

func TestADiffHoldsNoPartOfASecretOrAPersonalValue(t *testing.T) {
	const token = "sk-ant-api03-Zx8Qw2Lm9Vt4Rb7Nc1Kd5Hf3Jg6Ps0Ya"
	for offset := 0; offset < 450; offset += 7 {
		padding := strings.Repeat("x ", offset/2)
		d := prompted("Be brief. "+padding+token+" for ida.lovell@example.org").play(t, recorded).Diffs[0]
		assert.NotRegexp(t, "Zx8Q|Ps0Ya|lovell", fmt.Sprint(d))
		assert.Contains(t, d.Sent, "[REDACTED:secret] for [REDACTED:email]")
	}
	for _, d := range editFirstCall("refund", `{"id": "A", "password": "tangerine"}`).play(t, recorded).Diffs {
		assert.NotContains(t, fmt.Sprint(d), "tangerine")
	}
}

func TestAChangeInARedactedPartIsStillToldOf(t *testing.T) {
	before := underPrompt("Pay $200. Copy ida@example.org.")
	assert.Equal(t, "system [] Something changed, in a part that is redacted.", spell(prompted("Pay $200. Copy eve@example.org.").play(t, before).Diffs[0]))
	assert.Equal(t, "system [Pay [-$200-]{+$20+}. Copy [REDACTED:email].] A part that is redacted changed too.",
		spell(prompted("Pay $20. Copy eve@example.org.").play(t, before).Diffs[0]))
	assert.Empty(t, prompted("Pay $20. Copy ida@example.org.").play(t, before).Diffs[0].Note())

	config := policy.DefaultConfig()
	config.Content = policy.ContentWithhold
	withheld := prompted("Be kind.")
	withheld.rules, _ = policy.New(config)
	d := withheld.play(t, recorded).Diffs[0]
	assert.NotRegexp(t, "kind|brief", fmt.Sprint(d))
	assert.True(t, d.Redacted)
}

func TestARealValueIsShownAsItsSurrogate(t *testing.T) {
	key := surrogate.NewKey("the key of this test")
	name := key.Of(detect.Name, "Marta Keller")
	recording := strings.Replace(underPrompt("Pay $200. Ask Ms "+name+"."), "{", fmt.Sprintf(`{"redaction": {"surrogates": [%q]},`, name), 1)
	play := func(system string) suite.Diff {
		a := prompted(system)
		a.key = &key
		return a.play(t, recording).Diffs[0]
	}
	assert.Equal(t, "system [Pay [-$200-]{+$20+}. Ask Ms "+name+".]", spell(play("Pay $20. Ask Ms Marta Keller.")))
	assert.NotRegexp(t, "Marta|Okonjo", fmt.Sprint(play("Pay $200. Ask Ms Marta Okonjo.")))
}
