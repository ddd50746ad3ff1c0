package surrogate

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// subscriberDigits end a phone number however its country and area are written.
const subscriberDigits = 7

// withoutExtension cuts a phone number before its extension, which stays.
func withoutExtension(value string) (number, extension string) {
	if i := strings.IndexFunc(value, isLetter); i >= 0 && len(digitsOf(value[:i])) >= subscriberDigits {
		number = strings.TrimRightFunc(value[:i], func(r rune) bool { return !isDigit(r) })
		return number, value[len(number):]
	}
	return value, ""
}

// permutedPhone changes only the subscriber's digits. It serves where no range
// is reserved, and older recordings have it for every number.
func (k Key) permutedPhone(value string) string {
	number, extension := withoutExtension(value)
	digits := essence(number)
	if digits != digitsOf(digits) {
		return k.code(value)
	}
	split := max(0, len(digits)-subscriberDigits)
	return laidOutAs(number, digits[:split]+k.scramble("phone", digits[split:])) + extension
}

// phoneNumber is a number in whatever spelling.
type phoneNumber struct {
	plan *plan // nil where no range is reserved
	// national is the number without its country code and trunk prefix, if those are known.
	national string
	hasCode  bool
}

var chineseMobile = regexp.MustCompile(`^1[3-9]\d{9}$`)

// readPhone reports false for what is too short, or is spelled with letters.
func readPhone(value string) (phoneNumber, bool) {
	value, _ = withoutExtension(strings.TrimSpace(value))
	digits := essence(value)
	number := phoneNumber{national: strings.TrimLeft(digits, "0")}
	if len(number.national) < subscriberDigits || digits != digitsOf(digits) {
		return number, false
	}
	number.hasCode = strings.HasPrefix(strings.TrimLeft(value, "("), "+") || (strings.HasPrefix(digits, "00") && len(digits) > nationalDigits)
	if chineseMobile.MatchString(value) && (digits[4] < '2' || !strings.Contains(areaCodes, digits[1:4])) {
		return number, true
	}
	for _, p := range plans {
		if !number.hasCode && p.atHome != nil && p.atHome.MatchString(value) {
			if number.plan = p; !p.trunk {
				number.national = digits[max(0, len(digits)-nationalDigits):]
			}
			return number, true
		}
	}
	for _, p := range plans {
		rest, ok := strings.CutPrefix(number.national, p.code)
		if p.trunk {
			rest = strings.TrimPrefix(rest, "0")
		}
		lostItsPlus := p.trunk && digits[0] != '0' && len(digits) > nationalDigits
		if ok && len(rest) >= subscriberDigits && (number.hasCode || lostItsPlus) {
			return phoneNumber{p, rest, true}, true
		}
	}
	return number, true
}

func subscriberOf(digits string) string { return digits[max(0, len(digits)-subscriberDigits):] }

// ranges returns the reserved ranges that are most like the number.
func (n phoneNumber) ranges() []string {
	ranges := n.plan.fixedRanges
	if n.plan.mobile != nil && n.plan.mobile.MatchString(n.national) {
		ranges = n.plan.mobileRanges
	}
	if asLong := slices.DeleteFunc(slices.Clone(ranges), func(r string) bool { return len(r) != len(n.national) }); len(asLong) > 0 {
		return asLong
	}
	return ranges
}

// fictional returns the first of the number's keyed choices that is not taken.
// Once a mobile range is used up it turns to the fixed ones, and then gives "".
func (k Key) fictional(n phoneNumber, taken map[string]bool) string {
	const tries = 200
	for i, ranges := range [][]string{n.ranges(), n.plan.fixedRanges} {
		for try := range tries {
			sum := k.Sum("fictional phone", fmt.Appendf(nil, "%s %s %d", n.plan.code, n.national, i*tries+try))
			digits := []byte(ranges[binary.BigEndian.Uint32(sum[:])%uint32(len(ranges))])
			for at, c := range digits {
				switch random := sum[4+at]; c {
				case '#':
					digits[at] = '0' + random%10
				case '+':
					digits[at] = '1' + random%9
				}
			}
			if invented := string(digits); !taken[invented] && subscriberOf(invented) != subscriberOf(n.national) {
				return invented
			}
		}
	}
	return ""
}

// phoneForms returns the digits of each spelling that a store may hold of a
// number: as it is, permuted, and fictional in each country that it could be read as.
func (k Key) phoneForms(value string) (forms []string) {
	number, ok := readPhone(value)
	if !ok {
		return nil
	}
	readings := []phoneNumber{number}
	if last := number.national[max(0, len(number.national)-nationalDigits):]; number.plan == nil && number.hasCode {
		if atHome, ok := readPhone(last); ok {
			readings = append(readings, atHome)
		}
	}
	for _, p := range plans {
		if p.trunk && p != number.plan && (strings.HasPrefix(digitsOf(value), "0") || (number.plan != nil && number.plan.trunk)) {
			readings = append(readings, phoneNumber{plan: p, national: number.national})
		}
	}
	for _, n := range readings {
		if n.plan == nil {
			continue
		}
		for _, national := range []string{n.national, k.permutedPhone(n.national), k.fictional(n, nil)} {
			forms = append(forms, national, n.plan.code+national, "00"+n.plan.code+national)
			if n.plan.trunk {
				forms = append(forms, "0"+national, n.plan.code+"0"+national)
			}
		}
	}
	return forms
}

// phones gives each number of a conversation a fictional one of its own. The
// ranges are too small for a permutation, so two numbers may choose alike, and
// the second then takes its next choice.
type phones struct {
	key Key
	// waiting holds the spellings that have no surrogate yet.
	waiting      []string
	bySubscriber map[string][]inventedPhone
	taken        map[string]bool
	// stored holds the subscriber's digits of the surrogates that were there before.
	stored map[string]bool
}

type inventedPhone struct{ national, invented string }

func newPhones(key Key) phones {
	return phones{key: key, bySubscriber: map[string][]inventedPhone{}, taken: map[string]bool{}, stored: map[string]bool{}}
}

func (p *phones) learn(value string) { p.waiting = append(p.waiting, value) }

// avoid notes a surrogate that the conversation has already.
func (p *phones) avoid(surrogate string) {
	if number, ok := readPhone(surrogate); ok {
		p.taken[number.national], p.stored[subscriberOf(number.national)] = true, true
	}
}

// settle starts with the spellings that say most, so that the others follow them.
func (p *phones) settle() {
	var numbers []phoneNumber
	for _, value := range p.waiting {
		if number, ok := readPhone(value); ok {
			numbers, p.taken[number.national] = append(numbers, number), true
		}
	}
	p.waiting = nil
	rank := func(n phoneNumber) int {
		if n.hasCode {
			return -1
		}
		if n.plan == nil {
			return len(plans)
		}
		return slices.Index(plans, n.plan)
	}
	slices.SortFunc(numbers, func(a, b phoneNumber) int {
		return cmp.Or(cmp.Compare(min(rank(a), 0), min(rank(b), 0)), cmp.Compare(len(b.national), len(a.national)),
			cmp.Compare(a.national, b.national), cmp.Compare(rank(a), rank(b)))
	})
	for _, number := range numbers {
		p.choose(number)
	}
}

func (p *phones) choose(number phoneNumber) inventedPhone {
	subscriber := subscriberOf(number.national)
	for _, known := range p.bySubscriber[subscriber] {
		if strings.HasSuffix(known.national, number.national) || strings.HasSuffix(number.national, known.national) {
			return known
		}
	}
	chosen := inventedPhone{national: number.national}
	if number.plan != nil && (len(p.stored) == 0 || !p.stored[p.key.permutedPhone(subscriber)]) {
		chosen.invented = p.key.fictional(number, p.taken)
		p.taken[chosen.invented] = true
	}
	p.bySubscriber[subscriber] = append(p.bySubscriber[subscriber], chosen)
	return chosen
}

// of returns a number's surrogate in the number's layout.
func (p *phones) of(value string) string {
	p.settle()
	number, ok := readPhone(value)
	var chosen inventedPhone
	if ok {
		chosen = p.choose(number)
	}
	if chosen.invented == "" {
		return p.key.permutedPhone(value)
	}
	value, extension := withoutExtension(value)
	digits := digitsOf(value)
	if prefix, isWhole := strings.CutSuffix(digits, chosen.national); isWhole {
		digits = prefix + chosen.invented
	} else {
		digits = chosen.invented[max(0, len(chosen.invented)-len(digits)):]
	}
	// Where lengths vary within a country, the last group takes up the difference.
	spelled := laidOutAs(value, digits)
	if rest := digits[len(digitsOf(spelled)):]; len(digits) != len(digitsOf(value)) {
		spelled = strings.TrimRightFunc(spelled, func(r rune) bool { return !isDigit(r) }) + rest
	}
	return spelled + extension
}
