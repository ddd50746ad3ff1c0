package scaffold

import (
	"regexp"
	"strings"
)

var (
	// serialShape is what hardly anything but an id looks like.
	serialShape = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`, // a UUID
		`#[A-Za-z]*\d+`, // #1042
		`(?:[A-Z]{1,4}|[a-z]+)(?:[-_][A-Za-z0-9]+)*[-_:]\d{4,}`, // A-1001, ida_lovell_2041
		`[A-Z]{1,4}(?:[-_][A-Z0-9]+)*[-_]\d{3}`,                 // INV-2026-007
		`[A-Za-z]+[-_]?\d{5,}`,                                  // u10422
		`[a-z]{2,8}_[A-Za-z0-9]*[A-Z][A-Za-z0-9]*`,              // cus_Nf3xQ2
		`(?:[a-z]{1,8}[-_])?[0-9a-f]{8,}`,                       // a hash
	}, "|") + `)$`)
	// codeShape fits an id such as LL0EZ6 or ENG-42, and also a name such as HBA1C.
	codeShape = regexp.MustCompile(`^(?:[A-Z][A-Z0-9]*(?:[-_/][A-Z0-9]+)+|[A-Z0-9]{5,}|[A-Za-z]+[-_]?\d{3,})$`)
	// yearEnding makes a code of what would be a serial, as in UK-2026.
	yearEnding = regexp.MustCompile(`[A-Za-z][-_]20[23]\d$`)
	// otherShape is what has letters and digits for another reason.
	otherShape = regexp.MustCompile(`(?i)^(?:` + strings.Join([]string{
		`\d{4}[-/]\d\d?(?:[-/]\d\d?)?(?:[T ].*)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?:\d\d.*|\d{8}T\d{4,6}Z?`,                               // a date or a time
		`(?:FY|CY|Q[1-4]|H[12]|W\d\d?)[-_]?(?:FY)?\d{2,4}(?:[-_]?Q[1-4])?|\d{4}[-_]?(?:Q[1-4]|H[12]|W\d\d?)|PT?\d+[DHMSWY](?:\d+[HMS])?`, // a period
		`\d{0,2}[-_]?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|tember|ober|ember)?[-_]?\d{2,4}`,
		`[-+$€£]?\d+[.,]\d+|[-+$€£]\d+|\d+(?:[KMGT]i?B|[KM]|KG|KM|CM|MM|ML|MG|LBS?|OZ|MS|MIN|HRS?|DAYS?|PX|USD|EUR|GBP)|(?:USD|EUR|GBP)\d+|\d+X\d+`, // an amount or a size
		`(?:UTF|ISO|SHA|AES|RFC|COVID|GPT|GMT|UTC|HTTP|TLS|LEVEL|TIER|LAST|TOP|NEXT|PAST|NET)[-_]?\d.*`,
	}, "|") + `)$`)
	digits = regexp.MustCompile(`^\d+$`)
)

// isSerial goes by a value alone, and so takes no plain number.
func isSerial(value string) bool {
	return serialShape.MatchString(value) && isCode(value) && !yearEnding.MatchString(value)
}

// isCode reports whether a value has the looks of an id, if something else also says that it is one.
func isCode(value string) bool {
	hasBoth := strings.ContainsAny(value, "0123456789") && !digits.MatchString(value)
	return hasBoth && (serialShape.MatchString(value) || codeShape.MatchString(value)) && mayBeID(value)
}

// mayBeID rules out text, dates and amounts.
func mayBeID(value string) bool {
	return len(value) <= longestID && !strings.ContainsAny(value, " \t\n") && !otherShape.MatchString(value)
}

var prefixed = regexp.MustCompile(`^(#?[A-Za-z]+[-_:])[A-Za-z0-9-]+$|^(#?[A-Za-z]+)\d+$`)

// series gives what the ids of one series share, such as BK-…… for BK-2291, or "".
func series(value string) string {
	match := prefixed.FindStringSubmatch(value)
	if match == nil || !isCode(value) || len(value) == len("00000000-0000-0000-0000-000000000000") {
		return ""
	}
	prefix := match[1] + match[2]
	return prefix + strings.Repeat("…", len(value)-len(prefix))
}
