package viewer

import (
	"fmt"
	"html/template"
	"math"
	"net/url"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

var templateFuncs = template.FuncMap{
	"count":        count,
	"number":       func(n int) string { return number(float64(n)) },
	"amount":       number,
	"percent":      percent,
	"points":       points,
	"duration":     duration,
	"milliseconds": milliseconds,
	"moment":       moment,
	"words":        func(name any) string { return strings.ReplaceAll(fmt.Sprint(name), "_", " ") },
	"sentence":     sentence,
	"some":         some,
	"tone":         tone,
	"explain":      explain,
	"runURL":       RunPath,
	"caseURL":      casePath,
	"segment":      url.PathEscape,
}

// RunPath is the address of a run's page.
func RunPath(runID string) string { return "/runs/" + url.PathEscape(runID) }

func casePath(runID, caseID string) string {
	return RunPath(runID) + "/cases/" + url.PathEscape(caseID)
}

func number(n float64) string { return humanize.Comma(int64(math.Round(n))) }

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(float64(n)) + " " + noun
}

// sentence gives text a capital, unless it starts with a name such as lookupOrder.
func sentence(text string) string {
	if word, _, _ := strings.Cut(text, " "); word == "" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") != "" {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// percent never rounds one failure in thousands away.
func percent(share float64) string {
	tenths := math.Round(1000 * share)
	if share > 0 && share < 1 {
		tenths = min(max(tenths, 1), 999)
	}
	return fmt.Sprintf("%g%%", tenths/10)
}

// points spells a difference of two shares.
func points(difference float64) string {
	if math.Abs(difference) < 0.0005 {
		return "0.0"
	}
	return strings.Replace(fmt.Sprintf("%+.1f", 100*difference), "-", "−", 1)
}

func duration(d time.Duration) string {
	switch {
	case d > 0 && d < 100*time.Microsecond:
		return "<0.1 ms"
	case d < time.Second:
		return fmt.Sprintf("%.3g ms", min(999, math.Round(d.Seconds()*1e4)/10))
	case d < time.Minute:
		return fmt.Sprintf("%.3g s", d.Seconds())
	}
	return d.Round(time.Second).String()
}

func milliseconds(ms float64) string { return duration(time.Duration(ms * float64(time.Millisecond))) }

func moment(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04 UTC") }

// position is a length in SVG, as a share of the width.
type position float64

func (p position) String() string { return fmt.Sprintf("%.2f%%", 100*float64(p)) }

// shortList is the start of a list that may be long.
type shortList struct {
	Names []string
	More  int
}

func some(names []string) shortList {
	shown := min(len(names), 12)
	return shortList{names[:shown], len(names) - shown}
}
