package record

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// longestPause is how far from a turn's own calls another may be, and still be part of it.
const longestPause = pcommon.Timestamp(10 * time.Second)

// placeSideCalls puts guardrails, routers, titles and last stages in their turns. It leaves out
// those that have no turn, but are known to answer no user.
func (s *stitcher) placeSideCalls() {
	onTheSide, delivered := map[uint64]bool{}, map[uint64]bool{}
	for i, e := range s.errands {
		system := e.first().heard.system
		if e.isDelivered() {
			delivered[e.last().heard.system] = true
		}
		if e.isPlaced || e.hasTools() || len(e.calls) > 1 {
			continue
		}
		switch turn := s.turnBeside(i); {
		case turn == nil:
		case !turn.last().precedes(e.first()):
			s.enclose(turn.callAt(e.first().start), e, genai.DescribeSideWork)
			onTheSide[system] = true
		case s.isLastStage(i, turn):
			s.append(turn, e)
		default:
			s.enclose(turn.last(), e, genai.DescribeSideWork)
			onTheSide[system] = true
		}
	}
	for i, e := range s.errands {
		system := e.first().heard.system
		if e.isPlaced || e.hasTools() || delivered[system] {
			continue
		}
		isInTool := false
		s.eachWaitAround(i, func(_, _ *outline) { isInTool = true })
		if isInTool || onTheSide[system] || len(delivered) > 0 {
			s.skips.addPlain(s.reason(e.first().fragments, errors.New("it is a call on the side, such as a guardrail's, and answers no user")))
			e.isPlaced = true
		}
	}
}

// callAt gives the last of an errand's calls that had begun, or else its first.
func (e *errand) callAt(at pcommon.Timestamp) *outline {
	later := slices.IndexFunc(e.calls, func(o *outline) bool { return o.start > at })
	if later < 0 {
		return e.last()
	}
	return e.calls[max(0, later-1)]
}

// turnBeside finds the nearest errand that one with no tools is about, and that is likelier to be the user's turn.
func (s *stitcher) turnBeside(i int) (turn *errand) {
	side, nearest := s.errands[i], longestPause
	own := s.call(side.first())
	about := own.system() + userText(own.request().List)
	if side.first().isAside {
		about = own.system() + textOf(own.request().List...)
	}
	for _, e := range s.errands[max(0, i-mostNearby):min(len(s.errands), i+mostNearby)] {
		latestStart, earliestEnd := max(e.first().start, side.first().start), min(e.last().end, side.last().end)
		distance := latestStart - min(latestStart, earliestEnd)
		if e.isPlaced || e.first().isAside || e.uses(side.first().heard.system) || distance >= nearest {
			continue
		}
		prompt, answer := userText(s.call(e.first()).request().List), answerOf(s.call(e.last()))
		isAfter := e.last().precedes(side.first())
		isAbout := contains(about, prompt) || (isAfter && contains(about, answer)) || (side.last().precedes(e.first()) && contains(prompt, answerOf(own)))
		// Of two turns that only say the same, neither is the other's side call.
		isLesser := side.first().isAside || e.hasTools() || e.isDelivered() || (isVerdict(answerOf(own)) && !isVerdict(answer))
		if side.isDelivered() {
			isLesser = isAfter && !e.isDelivered() && e.hasTools()
		}
		if isAbout && isLesser {
			turn, nearest = e, distance
		}
	}
	return turn
}

func contains(text, part string) bool { return part != "" && strings.Contains(text, part) }

// isVerdict recognises what a check or a router answers: a word, or JSON.
func isVerdict(answer string) bool {
	return (answer != "" && len(answer) < 32 && !strings.ContainsAny(answer, " .!?。")) || (gjson.Valid(answer) && gjson.Parse(answer).IsObject())
}

// isLastStage reports whether a call that came after a turn's own gave the answer that the user got.
func (s *stitcher) isLastStage(i int, turn *errand) bool {
	e := s.errands[i]
	if e.isDelivered() || turn.isDelivered() || e.first().isAside {
		return e.isDelivered()
	}
	isRepeated := slices.ContainsFunc(s.errands[i+1:min(len(s.errands), i+mostNearby)], func(later *errand) bool {
		return later.first().resumes.loose == turn.last().leaves.loose
	})
	return !isRepeated && !isVerdict(answerOf(s.call(e.first())))
}
