package policy

import (
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

const domainName = `(?:[\pL\pN-]+\.)+\pL[\pL\pN-]+`

// The forms of an entry of `allow`, beside an exact string.
var (
	domainEntry  = regexp.MustCompile(`^(?:\*?@)?(\*?\.)?(` + domainName + `)$`)
	networkEntry = regexp.MustCompile(`^(?:\d+(?:\.\d+){2,3}|[[:xdigit:]]*(?::[[:xdigit:].]*){2,})/\d+$`)
)

// The forms that are meant as more than an exact string, and would match nothing as one.
var (
	expressionEntry = regexp.MustCompile(`^\^|^/.+/$|\\[dwsbDWS.+-]|[.\])][*+]|\[\^?\w-\w|\{\d+(,\d*)?\}|\(\?[a-zP:]|\(.+\|.+\)|\.\pL+\$$|@.+\|.+@`)
	wildcardEntry   = regexp.MustCompile(`\*.*@.*\.|@.*\*.*\.|@.*\.\*|^[\d ().+-]+\*[\d ().*-]*$|^\*+[\pL\pN.-]+$|^[\pL\pN.-]+[ ._-]\*$`)
	siteEntry       = regexp.MustCompile(`^https?://(` + domainName + `)/?$`)
)

// allow adds an entry of `allow` to rule.
func allow(rule *redact.Rule, entry string) error {
	entry = strings.TrimSpace(entry)
	if parts := domainEntry.FindStringSubmatch(siteEntry.ReplaceAllString(strings.ToLower(entry), "$1")); parts != nil {
		rule.Allowed.Domains = append(rule.Allowed.Domains, strings.TrimPrefix(parts[1], "*")+parts[2])
		rule.Allow = append(rule.Allow, entry) // ida.lovell may be a user name
		return nil
	}
	addresses, err := parseRange(entry)
	switch {
	case err != nil:
		return err
	case addresses.First.IsValid():
		rule.Allowed.Ranges = append(rule.Allowed.Ranges, addresses)
	case expressionEntry.MatchString(entry) || wildcardEntry.MatchString(entry) && !strings.Contains(entry, "**"):
		patterns, err := compilePatterns([]string{expressionOf(entry)}, wholeFinding)
		if err != nil {
			return errors.New("must be an exact string, a domain, a range, or a valid expression that does not match everything")
		}
		rule.Allowed.Patterns = append(rule.Allowed.Patterns, patterns...)
	case detect.OnlyMarkers(entry):
		return errors.New("must have a letter or a digit")
	}
	rule.Allow = append(rule.Allow, entry)
	return nil
}

const wholeFinding = "^(?:%s)$"

// expressionOf reads /slashes/, wildcards, and an anchor at one end alone.
func expressionOf(entry string) string {
	if !expressionEntry.MatchString(entry) || wildcardEntry.MatchString(entry) && !strings.ContainsAny(entry, `\^$[(|`) && !strings.HasPrefix(entry, ".*") {
		return "(?i)" + strings.ReplaceAll(regexp.QuoteMeta(entry), `\*`, ".*")
	}
	if inner, ok := strings.CutPrefix(entry, "/"); ok && strings.HasSuffix(inner, "/") {
		entry = strings.TrimSuffix(inner, "/")
	}
	if strings.HasPrefix(entry, "^") != strings.HasSuffix(entry, "$") {
		return ".*(?:" + entry + ").*"
	}
	return entry
}

// parseRange reads an address, a network or first-last. For any other text it
// returns the zero range.
func parseRange(entry string) (redact.AddressRange, error) {
	if networkEntry.MatchString(entry) {
		network, err := netip.ParsePrefix(entry)
		if err != nil {
			return redact.AddressRange{}, errors.New("must be a valid network such as 10.0.0.0/8")
		}
		last := network.Addr().AsSlice()
		for bit := network.Bits(); bit < 8*len(last); bit++ {
			last[bit/8] |= 0x80 >> (bit % 8)
		}
		end, _ := netip.AddrFromSlice(last)
		return redact.AddressRange{First: network.Masked().Addr().Unmap(), Last: end.Unmap()}, nil
	}
	from, to, isPair := strings.Cut(entry, "-")
	if !isPair {
		to = from
	}
	first, _ := netip.ParseAddr(strings.TrimSpace(from))
	last, _ := netip.ParseAddr(strings.TrimSpace(to))
	first, last = first.Unmap(), last.Unmap()
	if first.IsValid() && (first.BitLen() != last.BitLen() || last.Less(first)) {
		return redact.AddressRange{}, fmt.Errorf("must end with a whole address that is not before %s", first)
	}
	return redact.AddressRange{First: first, Last: last}, nil
}
