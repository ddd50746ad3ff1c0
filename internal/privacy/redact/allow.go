package redact

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// Allowed describes findings that stay. Unlike a literal, it is asked about one
// whole finding, and so shields nothing in or around it.
type Allowed struct {
	// Domains are those of e-mail addresses, in lower case. One that starts with
	// a dot stands for all that are below it.
	Domains []string
	Ranges  []AddressRange
	// Patterns must be anchored at both ends.
	Patterns []*regexp.Regexp
}

// AddressRange holds the IP addresses from First to Last.
type AddressRange struct{ First, Last netip.Addr }

func (a *Allowed) isEmpty() bool { return len(a.Domains)+len(a.Ranges)+len(a.Patterns) == 0 }

func (a *Allowed) holds(kind Kind, value string) bool {
	return (kind == detect.Email || kind == detect.Username) && a.holdsMailbox(value) ||
		kind == detect.IP && a.holdsAddress(value) ||
		slices.ContainsFunc(a.Patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(value) })
}

func (a *Allowed) holdsMailbox(value string) bool {
	local, domain, ok := strings.Cut(value, "@")
	if !ok || strings.Contains(local, " ") || strings.ContainsAny(domain, "@ ,;") {
		return false
	}
	domain = strings.ToLower(domain)
	return slices.ContainsFunc(a.Domains, func(allowed string) bool {
		return domain == allowed || allowed[0] == '.' && strings.HasSuffix(domain, allowed)
	})
}

func (a *Allowed) holdsAddress(value string) bool {
	address, err := netip.ParseAddr(value)
	address = address.Unmap()
	return err == nil && slices.ContainsFunc(a.Ranges, func(r AddressRange) bool {
		return r.First.Compare(address) <= 0 && address.Compare(r.Last) <= 0
	})
}
