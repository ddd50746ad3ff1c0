package record

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/privacy/policy"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

// The detectors' own labelled chats, whose README has the format.
func TestARecordingKeepsNothingThatSpansWouldLose(t *testing.T) {
	label, speaker := regexp.MustCompile(`(?s)⟦(\w+)\|(.*?)⟧`), regexp.MustCompile(`(?m)^[UA]: `)
	const folder = "internal/privacy/redact/testdata/labelled/"
	l, checked := newLibrary(t), 0
	for sample := range strings.SplitSeq(repotest.Read(t, folder+"hard-support.txt")+"\n====\n"+repotest.Read(t, folder+"hard-dialogue.txt"), "\n====\n") {
		roles := speaker.FindAllString(sample, -1)
		var messages, personal []string
		for i, marked := range speaker.Split(sample, -1)[1:] {
			messages = append(messages, says(map[string]string{"U: ": "user", "A: ": "assistant"}[roles[i]], label.ReplaceAllString(strings.TrimSpace(marked), "$2")))
			for _, value := range label.FindAllStringSubmatch(marked, -1) {
				if value[1] != "place" { // a town stays where it also stands alone
					personal = append(personal, strings.ToLower(value[2]))
				}
			}
		}
		line := chat(append(messages, assistant("Goodbye."))...)
		_, recordings := l.record(Options{}, line)
		inSpan, recorded := strings.ToLower(policy.Default().Redactor().Text(line)), allText(recordings)
		for _, value := range personal {
			if whole := regexp.MustCompile(`(^|\PL)` + regexp.QuoteMeta(value) + `($|\PL)`); !whole.MatchString(inSpan) {
				checked++
				assert.NotRegexp(t, whole, recorded)
			}
		}
		for _, domain := range regexp.MustCompile(`\w@(\w+\.\w+)`).FindAllStringSubmatch(recorded, -1) {
			assert.Equal(t, "example.com", domain[1])
		}
	}
	assert.Greater(t, checked, 200)
	l.protect(Protection{})
	assert.Empty(t, l.protect(Protection{}).Successors)
}
