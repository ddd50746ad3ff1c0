package markdown

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/benchcol/benchcol/internal/base/terminal"
)

// page is Markdown whose every list and table stops at a number of rows.
type page struct {
	strings.Builder
	rows int
}

func (p *page) paragraph(format string, args ...any) {
	fmt.Fprintf(p, format+"\n\n", args...)
}

func (p *page) table(title string, header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	p.paragraph("### %s", title)
	fmt.Fprintf(p, "| %s |\n|%s\n", strings.Join(header, " | "), strings.Repeat(" --- |", len(header)))
	for _, row := range rows[:min(len(rows), p.rows)] {
		fmt.Fprintf(p, "| %s |\n", strings.Join(row, " | "))
	}
	p.endList(len(rows))
}

func (p *page) list(title string, items []string) {
	if len(items) == 0 {
		return
	}
	p.paragraph("### %s", title)
	for _, item := range items[:min(len(items), p.rows)] {
		fmt.Fprintf(p, "- %s\n", item)
	}
	p.endList(len(items))
}

func (p *page) endList(length int) {
	p.WriteString("\n")
	if length > p.rows {
		p.paragraph("And %d more.", length-p.rows)
	}
}

// code shows the user's text as text: it cannot end a cell or a line, open a
// tag or a link, or mention anyone.
func code(text string) string {
	text = terminal.Escape(terminal.Shorten(text))
	if strings.TrimSpace(text) == "" {
		return ""
	}
	if !strings.ContainsAny(text, "`|<>&@[]\\") {
		return "`" + text + "`"
	}
	var escaped strings.Builder
	for _, r := range text {
		if r < unicode.MaxASCII && (unicode.IsPunct(r) || unicode.IsSymbol(r)) {
			fmt.Fprintf(&escaped, "&#%d;", r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return "<code>" + escaped.String() + "</code>"
}
