package pin

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// Difference is what changed from the last version. It holds no case text.
type Difference struct {
	// From is the last version's id, or "" if there was none.
	From    string   `json:"from,omitzero"`
	Added   []string `json:"added"`
	Removed []string `json:"removed"`
	Changed []Change `json:"changed"`
	// Authored says that the authored cases or the fixtures changed.
	Authored bool `json:"authored"`

	next *benchmark.Lockfile
}

// Change is a case that stayed, with other settings.
type Change struct {
	ID       string   `json:"id"`
	Settings []string `json:"settings"`
}

// Compare lists what next changes. last may be nil.
func Compare(last, next *benchmark.Lockfile) Difference {
	if last == nil {
		last = &benchmark.Lockfile{}
	}
	d := Difference{From: last.Benchmark.VersionID, Authored: last.Benchmark.Authored != next.Benchmark.Authored, next: next}
	before, after := byID(last.Cases), byID(next.Cases)
	for _, c := range next.Cases {
		switch old, ok := before[c.ID]; {
		case !ok:
			d.Added = append(d.Added, c.ID)
		case old != c:
			d.Changed = append(d.Changed, Change{ID: c.ID, Settings: slices.Concat(
				changeOf("stratum", old.Stratum, c.Stratum), changeOf("role", old.Role, c.Role),
				changeOf("weight", old.Weight, c.Weight), changeOf("smoke", old.Smoke, c.Smoke))})
		}
	}
	for _, c := range last.Cases {
		if _, ok := after[c.ID]; !ok {
			d.Removed = append(d.Removed, c.ID)
		}
	}
	return d
}

func changeOf[T comparable](setting string, old, value T) []string {
	if old == value {
		return nil
	}
	return []string{fmt.Sprintf("%s %v -> %v", setting, old, value)}
}

// Print shows the new version by stratum, and then the first few changes.
func (d Difference) Print(w io.Writer) error {
	out := terminal.NewTable(w)
	d.printStrata(out)
	switch d.From {
	case "":
	case d.next.Benchmark.VersionID:
		out.Line("")
		out.Line("This is the version that was pinned already.")
	default:
		out.Line("")
		out.Line("Since %s: %d added, %d removed, %d changed.", d.From, len(d.Added), len(d.Removed), len(d.Changed))
		changed := make([]string, len(d.Changed))
		for i, change := range d.Changed {
			changed[i] = change.ID + "  " + strings.Join(change.Settings, ", ")
		}
		printSome(out, "+", d.Added)
		printSome(out, "-", d.Removed)
		printSome(out, "~", changed)
		if d.Authored {
			out.Line("  ~ %s", benchmark.AuthoredName)
		}
	}
	return out.Flush()
}

func (d Difference) printStrata(out *terminal.Table) {
	cases, blocking, smoke := map[string]int{}, map[string]int{}, map[string]int{}
	for _, c := range d.next.Cases {
		if cases[c.Stratum]++; c.Role == benchmark.Blocking {
			blocking[c.Stratum]++
		}
	}
	for _, c := range d.next.SmokeCases() {
		smoke[c.Stratum]++
	}
	out.Row("STRATUM", "CASES", "BLOCKING", "SMOKE")
	for _, stratum := range slices.Sorted(maps.Keys(cases)) {
		out.Row(stratum, cases[stratum], blocking[stratum], smoke[stratum])
	}
}

func printSome(out *terminal.Table, sign string, lines []string) {
	const shown = 10
	for _, line := range lines[:min(len(lines), shown)] {
		out.Line("  %s %s", sign, line)
	}
	if len(lines) > shown {
		out.Line("  %s %d more, which --json lists", sign, len(lines)-shown)
	}
}

// Print says what the version is, between a verb for it and a closing line.
func (d *Draft) Print(w io.Writer, verb, closing string) error {
	files := benchmark.LockfileName
	if d.HasBundle() {
		files += " and " + source.BundleName
	}
	fmt.Fprintf(w, "%s %s as %s in %s.\n", verb, terminal.Count(len(d.Lockfile.Cases), "case"), d.Lockfile.Benchmark.VersionID, files)
	if d.Duplicates+d.Unsampled > 0 {
		fmt.Fprintf(w, "Left out: %s, and %d that the sample did not draw.\n", terminal.Count(d.Duplicates, "duplicate"), d.Unsampled)
	}
	fmt.Fprintln(w)
	if err := d.Difference.Print(w); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "\n%s\n", closing)
	return err
}
