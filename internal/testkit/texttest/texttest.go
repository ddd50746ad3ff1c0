// Package texttest varies texts at random, for tests that compare fast code
// with a plain reference.
package texttest

import (
	"iter"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

var (
	token  = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|[A-Za-z]+|\d+|.`)
	member = regexp.MustCompile(`"[^"\\]*": ?(?:"(?:[^"\\]|\\.)*"|\w+|\[\]|\{\})`)

	// oddities are what scanners get wrong.
	oddities = []string{
		`\n`, `\"`, `\\`, `\/`, `\u0061`, `\u0000`, `\u00E9`, `\ud83d`, `\ude00`, `\ud83d\ude00`, `\u12`, `\u+123`, `\x`, `\`, `"`,
		"é", "\xff", "\xe2\x80", "\ufffd", "\u00a0", "\u202f", "\u2028", "\x00", "\x1f", "\x7f", "\n", " ", "!", "#", "'", "=", "-", "_", "<", "0", "1.", "e",
	}
	values = []string{`null`, `true`, `0`, `-1.50E+2`, `""`, `[]`, `{}`}
)

// Variants yields the seeds, and then n texts that are a few edits away from
// one: the same on every run. Many edits keep JSON valid.
func Variants(n int, seeds ...string) iter.Seq[string] {
	all := strings.Join(seeds, "\n")
	tokens, members := append(token.FindAllString(all, -1), values...), append(member.FindAllString(all, -1), `"a":1`)
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	edit := func(old string) string {
		at := random.IntN(len(old) + 1)
		switch choice := random.IntN(10); {
		case choice == 0:
			return old[:at]
		case choice == 1:
			return old + pick(tokens)
		case choice == 2:
			return pick(values)
		case choice <= 4:
			return old[:at] + pick(oddities) + old[at:]
		case old == "{":
			return old + pick(members) + ","
		case old == "}":
			return "," + pick(members) + old
		}
		for range 20 { // a string for a string, a number for a number
			if other := pick(tokens); old != "" && other[0]>>4 == old[0]>>4 && (len(old) > 1) == (len(other) > 1) {
				return other
			}
		}
		return old
	}
	var split [][]string
	for _, seed := range seeds {
		split = append(split, append(token.FindAllString(seed, -1), ""))
	}
	return func(yield func(string) bool) {
		for i := range len(seeds) + n {
			text := slices.Clone(split[i%len(seeds)])
			for edits := 1 + random.IntN(3); i >= len(seeds) && edits > 0; edits-- {
				at := random.IntN(len(text))
				text[at] = edit(text[at])
			}
			if !yield(strings.Join(text, "")) {
				return
			}
		}
	}
}
