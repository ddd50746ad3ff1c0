package misses

import (
	"io"
	"slices"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// shownPerGroup is how many reads are printed for one tool and reason.
const shownPerGroup = 10

var remedySentences = map[Remedy]string{
	Copy:      "answer in ",
	FillIn:    "needs a fixture to fill in",
	Answered:  "a fixture answers it by now",
	Awaited:   "its fixture is not filled in yet",
	Redacted:  "cannot be pinned: redaction damaged its arguments",
	NotObject: "cannot be pinned: its arguments are not an object",
	Unpinned:  "cannot be pinned: its case is not in the version",
}

// WriteText prints the reads by tool and reason, and what to do next.
func (l *List) WriteText(w io.Writer) error {
	out := terminal.NewTable(w)
	if len(l.Reads) == 0 {
		out.Line("No read missed in run %s.", l.RunID)
	} else {
		out.Line("%s missed in run %s.", terminal.Count(len(l.Reads), "distinct read"), l.RunID)
	}
	for rest := l.Reads; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(r *Read) bool { return r.Tool != rest[0].Tool || r.Reason != rest[0].Reason })
		if end < 0 {
			end = len(rest)
		}
		writeGroup(out, rest[:end])
		rest = rest[end:]
	}
	if l.Writes > 0 {
		out.Line("")
		out.Line("%s missed too. A write is not pinned; `benchcol accept` takes one that is intended.", terminal.Count(l.Writes, "write"))
	}
	l.writeNext(out)
	return out.Flush()
}

func writeGroup(out *terminal.Table, reads []*Read) {
	out.Line("")
	out.Line("%s (%s): %s", reads[0].Tool, reads[0].Reason, reads[0].Reason.Sentence())
	for _, read := range reads[:min(len(reads), shownPerGroup)] {
		where := read.Cases[0]
		if len(read.Cases) > 1 {
			where = terminal.Count(len(read.Cases), "case")
		}
		out.Row("  "+terminal.Shorten(string(read.Args)), terminal.Count(read.Calls, "call")+" in "+where, remedySentences[read.Remedy]+read.From)
	}
	if len(reads) > shownPerGroup {
		out.Line("  %d more, which --json lists", len(reads)-shownPerGroup)
	}
}

func (l *List) writeNext(out *terminal.Table) {
	has := func(remedies ...Remedy) bool {
		return slices.ContainsFunc(l.Reads, func(r *Read) bool { return slices.Contains(remedies, r.Remedy) })
	}
	if len(l.Reads) > 0 {
		out.Line("")
	}
	if has(Redacted) {
		out.Line(`For a damaged read, write a fixture whose "args" leave the redacted value out.`)
	}
	switch {
	case l.Pinned == nil && has(Copy, FillIn):
		out.Line("To pin answers for them: %s", l.Command("misses", l.Name, "--pin"))
		return
	case l.Pinned == nil:
	case l.Pinned.VersionID == "":
		out.Line("Nothing was written.")
	default:
		out.Line("Wrote %s to %s (%d from other recordings, %d to fill in), and pinned it as %s.",
			terminal.Count(l.Pinned.Copied+l.Pinned.ToFill, "fixture"), benchmark.AuthoredName, l.Pinned.Copied, l.Pinned.ToFill, l.Pinned.VersionID)
		out.Line("That file is not encrypted, and holds redacted case text. Read it before you commit it with %s.", benchmark.LockfileName)
	}
	if has(FillIn, Awaited) {
		out.Line(`Next: give each fixture that has "todo" its "result", then %s`, l.Command("pin", "--update"))
	} else if has(Copy) {
		out.Line("Next: %s", l.Command("run"))
	}
}
