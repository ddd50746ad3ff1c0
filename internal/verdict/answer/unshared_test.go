package answer

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestUnsharedFiguresAreFoundWhereTheyAreWritten(t *testing.T) {
	unmark := strings.NewReplacer("{", "", "}", "").Replace
	for _, answers := range [][2]string{
		{"Order A-1001: $1,200.50 by May 20.", "By 2024-05-20 you get 1.200,5 USD for a-1001"},
		{"I refunded {$54.00} for {A-1001} on {May 20}.", "I refunded {$5.40} for {A-1002} on {21 May}."},
		{"The lamp is {$20} and the bowl is {$30}.", "The lamp is {$30} and the bowl is {$20}."},
		{"A lamp: $20. A bowl: $30. ", "A bowl: $30. A lamp: $20. "},
		{"It is {20€}, less {5%}", "It is {$20}, less {7%}"},
		{"1. Pack it\n2. Send {3} boxes", "Pack it and send it"},
		{"It’s ﬁne: 返金は{１，２００}円、注文A-7です", "It’s fine: 返金は{١٣٠٠}円、注文A-7です"},
		{"Write to {ann.lee@example.com}.", "Write to us."},
	} {
		for i, want := range answers {
			text, got, at := unmark(want), "", 0
			for _, figure := range Unshared(text, unmark(answers[1-i])) {
				got, at = got+text[at:figure.Start]+"{"+text[figure.Start:figure.End]+"}", figure.End
			}
			assert.Equal(t, want, got+text[at:])
		}
	}
}

func FuzzUnsharedFiguresAreInOrder(f *testing.F) {
	f.Add("20€5 ㎡3 ½ \xff9 a@b.c1 May 1 May 2 5%$3")
	f.Fuzz(func(t *testing.T, text string) {
		at := 0
		for _, figure := range Unshared(text, "") {
			assert.True(t, at <= figure.Start && figure.Start <= figure.End && figure.End <= len(text), "%q: %+v", text, figure)
			at = figure.End
		}
	})
}
