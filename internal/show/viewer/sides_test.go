package viewer

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func renderPart(t *testing.T, name string, data any) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, templates().ExecuteTemplate(&out, name, data))
	return out.String()
}

func highlighted(html string) (found []string) {
	for _, match := range regexp.MustCompile(`(?s)<strong class="differs">(.*?)</strong>`).FindAllStringSubmatch(html, -1) {
		found = append(found, match[1])
	}
	return found
}

func TestAnUnchangedBodyIsFoldedAndHidesNoChange(t *testing.T) {
	for _, size := range []int{17_000, 1_000_000} {
		args := `{"body":"` + strings.Repeat("<b> word ", size/9) + `","to":%q}`
		html := renderPart(t, "sides", newMarker([]string{"Al Rowe"}).sides("Old", fmt.Sprintf(args, "Al Rowe"), "New", fmt.Sprintf(args, "Al")))
		found := highlighted(html)
		require.Len(t, found, 2)
		assert.Regexp(t, `^<mark class="surrogate"[^>]*>Al Rowe</mark>$`, found[0])
		assert.Equal(t, "Al", found[1])
		assert.Contains(t, html, "Differs at <bdi>to</bdi>")
		assert.NotContains(t, html, "<b>")
		assert.Less(t, len(regexp.MustCompile(`(?s)<details.*?</details>`).ReplaceAllString(html, "")), 3000)
		assert.Less(t, len(html), 4*valueLimit)
	}
}

func TestALongChangeHidesNoLaterOne(t *testing.T) {
	html := renderPart(t, "sides", newMarker(nil).sides("", `{"z":1}`, "", `{"a":"`+strings.Repeat("x ", 50_000)+`","z":2}`))
	found := highlighted(html)
	assert.Equal(t, "2", found[len(found)-1])
	assert.Less(t, len(html), valueLimit)

	many := newMarker(nil).sides("", "["+strings.Repeat("1,", 999)+"1]", "", "["+strings.Repeat("2,", 999)+"2]")
	assert.Len(t, highlighted(renderPart(t, "excerpt", many.After)), maxHighlights)
	assert.Contains(t, renderPart(t, "sides", many), "800 later changes")
}

func TestACutKeepsTheMark(t *testing.T) {
	m := newMarker([]string{"Alma Rowe"})
	assert.Equal(t, []piece{{Text: "Hi "}, {"Alma R", surrogateMark}}, m.prose("Hi Alma Rowe", 9).Pieces)
	assert.Equal(t, []piece{{Text: "Hi "}, {"[REDAC", redactionMark}}, m.prose("Hi [REDACTED:card]", 9).Pieces)
	for _, each := range m.unchanged(strings.Repeat("Alma Rowe,", 500)).Stretches {
		for _, p := range each.Text.Pieces {
			assert.Equal(t, p.Text != ",", p.Mark == surrogateMark, p.Text)
		}
	}
}
