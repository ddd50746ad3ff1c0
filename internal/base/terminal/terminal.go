// Package terminal prints for people. Whatever a cell holds stays text: it
// cannot move the cursor, start a new line or pass for a CI system's command.
package terminal

import (
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

const shortLength = 400

// Table aligns the columns of neighbouring rows.
type Table struct {
	out *tabwriter.Writer
}

// NewTable starts a table. The caller must Flush it.
func NewTable(w io.Writer) *Table {
	return &Table{tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)}
}

// Row adds a line of cells.
func (t *Table) Row(cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = Escape(fmt.Sprint(cell))
	}
	line := strings.Join(texts, "\t")
	// GitHub Actions obeys a line that starts with "::".
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = `\` + line
	}
	fmt.Fprintln(t.out, line)
}

// Line adds a line that is outside the columns, and ends their alignment.
func (t *Table) Line(format string, args ...any) {
	t.Row(fmt.Sprintf(format, args...))
}

// Flush writes what is held back for alignment.
func (t *Table) Flush() error {
	return t.out.Flush()
}

var logCommands = strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`)

// Escape spells out the characters that a terminal would act on.
func Escape(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	// GitHub and Azure obey these anywhere in a line of a job's log.
	return logCommands.Replace(out.String())
}

// Shorten cuts a long text down for a listing.
func Shorten(text string) string {
	if runes := []rune(text); len(runes) > shortLength {
		return string(runes[:shortLength]) + "…"
	}
	return text
}

// Count gives "1 case" or "2 cases".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Command joins arguments into a line that a POSIX shell reads back as they are.
func Command(args ...string) string {
	quoted := make([]string, len(args))
	for i, arg := range args {
		if quoted[i] = arg; !plainWord.MatchString(arg) {
			quoted[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// WriteJSON prints a value on one line, for a program to read.
func WriteJSON(w io.Writer, value any) error {
	encoded, err := json.Marshal(value, json.Deterministic(true), jsonvalue.Lenient)
	if err == nil {
		_, err = fmt.Fprintf(w, "%s\n", encoded)
	}
	return err
}
