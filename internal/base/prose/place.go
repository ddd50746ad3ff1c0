package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// lead is how much of Before is part of the figure: a currency's sign, an id's letters or a month.
func (f Figure) lead() int {
	switch f.Kind {
	case Amount:
		return len(tail(f.Before, func(r rune) bool { return unicode.Is(unicode.Sc, r) }))
	case ID:
		marks := "_-"
		if strings.Contains(f.Values[0], "@") {
			marks = "_-.+"
		}
		return len(strings.TrimLeft(tail(f.Before, func(r rune) bool { return isCased(r) || strings.ContainsRune(marks, r) }), marks))
	case Date:
		before := strings.TrimRight(f.Before, ". ")
		if name := tail(before, isCased); monthByName[Fold(name)] > 0 {
			return len(f.Before) - len(before) + len(name)
		}
	}
	return 0
}

// trail is the length of a sign that ends the figure, as in 20€ or 5%.
func (f Figure) trail() int {
	if sign, size := utf8.DecodeRuneInString(f.After); sign == '%' || unicode.Is(unicode.Sc, sign) && !startsWithDigit(f.After[size:]) {
		return size
	}
	return 0
}

// placeIn turns the figures' places in the plain form of a text into those in the text as written.
func placeIn(written, plainForm string, figures []Figure) []Figure {
	if written == plainForm {
		return figures
	}
	at, plainAt := 0, 0
	advance := func(to int) int {
		for plainAt < to && at < len(written) {
			size := max(1, norm.NFKC.NextBoundaryInString(written[at:], true))
			at, plainAt = at+size, plainAt+len(plain(written[at:at+size]))
		}
		return at
	}
	for i, figure := range figures {
		figures[i].Start = advance(figure.Start)
		figures[i].End = advance(figure.End)
	}
	return figures
}
