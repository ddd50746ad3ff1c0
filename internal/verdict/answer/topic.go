package answer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const (
	// An answer with fewer words than this, such as "Done.", has no subject to keep to.
	fewWords = 3
	// An apology with fewer words than this gives no reason.
	stockWords = 8
	// slightWords are those of a question, a refusal or small talk, which can be put
	// with no word in common.
	slightWords = 12
)

// overlap counts the words of two answers' subjects. Own ones are not the user's.
type overlap struct {
	expected, given, shared          int
	expectedOwn, givenOwn, sharedOwn int
	sharesFigure, sharesOwnFigure    bool
}

func (c comparison) overlap() (o overlap) {
	expected, given := strings.Fields(c.expected.Subject), strings.Fields(c.given.Subject)
	own := without(given, strings.Fields(c.given.Asked))
	o.expected, o.given, o.shared = len(expected), len(given), countIn(asSet(expected), given)
	o.expectedOwn, o.givenOwn, o.sharedOwn = len(expected)-len(strings.Fields(c.expected.Asked)), len(own), countIn(asSet(expected), own)
	for _, figure := range c.given.Figures {
		if count(c.expected.Figures, figure) > 0 {
			o.sharesFigure, o.sharesOwnFigure = true, o.sharesOwnFigure || !figure.Asked
		}
	}
	return o
}

// topic is lenient, since right answers differ much: one gives the details, and
// another only what follows from them.
func (c comparison) topic() Finding {
	finding, o := Finding{ID: "answer:topic"}, c.overlap()
	switch {
	case o.expected == 0 && c.expected.Manner == "" && len(c.expected.Fields) > 0:
	case c.given.Manner == benchmark.MannerEcho && c.expected.Manner != benchmark.MannerEcho && (o.expectedOwn > 0 || c.hasOwnFigure()):
		finding.Fault = "the answer only repeats the user's message"
	case c.withholdsFindings(o), c.isMereApology(o):
		finding.Fault = fmt.Sprintf("the answer is only an apology, and the %s one says more", c.origin)
	case !c.keepsToSubject(o):
		finding.Fault = fmt.Sprintf("the answer is not about what the %s one is", c.origin)
		finding.Vague = !c.expected.Stated && c.mayBeRight(o)
	}
	return finding
}

func isOwn(figure benchmark.SaidFigure) bool { return !figure.Asked }

func (c comparison) hasOwnFigure() bool { return slices.ContainsFunc(c.expected.Figures, isOwn) }

// withholdsFindings reports an answer that opens with an apology, and gives nothing of
// what the expected one had found.
func (c comparison) withholdsFindings(o overlap) bool {
	opensSo := c.given.Manner == benchmark.MannerUnable || c.given.Manner == benchmark.MannerSorry
	hadFindings := c.expected.Finds && c.hasOwnFigure() && !isSorry(c.expected) && !c.expected.Denies
	givesSome := c.given.Finds || o.sharedOwn >= 2 || slices.ContainsFunc(c.given.Figures, isOwn)
	return opensSo && hadFindings && !givesSome && !c.given.Questions && o.givenOwn < 2*stockWords
}

// isMereApology holds also for one that names the subject, since the user had told it that.
func (c comparison) isMereApology(o overlap) bool {
	if o.sharesOwnFigure || o.given >= stockWords || (isSorry(c.expected) && o.expected < stockWords-1) || ((isSorry(c.expected) || c.expected.Denies) && o.shared > 1) {
		return false
	}
	sharesLittle := o.sharedOwn < 2 || (o.sharedOwn == 2 && c.hasOwnFigure())
	if c.given.Manner == benchmark.MannerUnable {
		// "I can't do that without your order number" is a way to ask for it.
		goesOn := c.given.Questions && (o.shared > 1 || (c.expected.Questions && !c.expected.Finds && o.givenOwn > 0 && o.shared > 0))
		return sharesLittle && !goesOn
	}
	return isSorry(c.given) && o.shared == 0 && o.givenOwn < fewWords && !o.sharesFigure && !c.given.Questions
}

// isFamiliar reports whether an answer is made of the words of its turn.
func (c comparison) isFamiliar(o overlap) bool {
	inTurn, inAll := c.given.InTurn, c.given.InTurn+c.given.InPrompt
	return (inTurn >= 2 && 3*inTurn >= o.given) || (inAll > fewWords && 3*inAll >= 2*o.given)
}

func (c comparison) keepsToSubject(o overlap) bool {
	if o.sharesFigure || (o.shared == 1 && min(o.given, o.expected) <= fewWords) ||
		(o.shared >= 2 && (8*o.shared >= o.given || 3*o.shared >= o.expected || c.isFamiliar(o))) {
		return true
	}
	if o.expected >= fewWords || len(c.expected.Figures) > 0 {
		return false
	}
	isWord := c.expected.Manner == "" && o.expected == 1
	if c.given.Manner != "" && (c.given.InTurn+c.given.InPrompt > 0 || o.given <= fewWords+1) {
		return !isWord || !c.expected.Stated
	}
	return c.expected.Manner == "" && !isWord && o.given != 1
}

// mayBeRight looks for anything that ties an answer in other words to its turn.
func (c comparison) mayBeRight(o overlap) bool {
	isSlight := o.expected <= slightWords && !c.expected.Finds
	ties := max(o.shared, c.given.InTurn)
	switch {
	case c.given.Manner == benchmark.MannerUnable && o.given < stockWords:
		return isSorry(c.expected) && (c.expected.Manner == benchmark.MannerUnable || o.shared > 0)
	case c.isFamiliar(o), c.given.Manner == benchmark.MannerFarewell, ties > 0 && 4*ties >= o.given, c.agreesInAWord():
		return true
	case slices.ContainsFunc(c.given.Figures, c.isOfTurn):
		return true
	}
	return c.given.Addresses &&
		(ties+c.given.InPrompt > 0 || isSlight || (c.expected.Questions && c.given.Questions && o.given > 0) || (0 < o.given && o.given <= fewWords))
}

// isOfTurn reports whether a figure is the turn's, or counts what an expected one does.
func (c comparison) isOfTurn(figure benchmark.SaidFigure) bool {
	return figure.Source == benchmark.SourceTurn ||
		(figure.Unit != "" && slices.ContainsFunc(c.expected.Figures, func(e benchmark.SaidFigure) bool { return e.Unit == figure.Unit }))
}

// agreesInAWord reports whether both answers open with a yes, or both with a no.
func (c comparison) agreesInAWord() bool {
	return slices.ContainsFunc(strings.Fields(c.given.States), func(state string) bool {
		return strings.HasPrefix(state, wholeAnswer+":") && strings.Contains(c.expected.States, state)
	})
}
