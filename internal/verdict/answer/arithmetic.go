package answer

import (
	"math"
	"strings"

	"github.com/benchcol/benchcol/internal/base/prose"
)

// amounts is a set of sums of money, in hundredths.
type amounts map[int64]bool

const maxAmount, months = 1e13, 12

func centsOf(number float64) int64 {
	return int64(math.Round(min(math.Abs(number), maxAmount) * 100))
}

func (a amounts) add(number float64) {
	if cents := centsOf(number); cents > 0 && math.Abs(number) < maxAmount {
		a[cents] = true
	}
}

// operands are amounts, and what they may be multiplied by.
type operands struct {
	amounts amounts
	factors map[float64]bool
}

// operandsOf takes a small number for a count, or for a rate if it is a percentage.
func operandsOf(figures []prose.Figure) operands {
	o := operands{amounts{}, map[float64]bool{months: true, 1.0 / months: true}}
	for _, figure := range figures {
		switch number := numberOf(figure.Values[0]); {
		case figure.Kind == prose.Amount:
			o.amounts.add(number)
		case figure.Kind != prose.Number || number <= 0 || number >= 100:
		case strings.HasPrefix(strings.TrimSpace(figure.After), "%"):
			o.factors[number/100], o.factors[1+number/100], o.factors[1-number/100] = true, true, true
		default:
			o.factors[number], o.factors[1/number] = true, true
		}
	}
	return o
}

// give reports whether a number is the sum, difference or product of two operands, or
// the total of all the other amounts.
func (o operands) give(number float64) bool {
	var total int64
	result := centsOf(number)
	for amount := range o.amounts {
		if amount == result {
			continue
		}
		total += amount
		if (o.amounts[result-amount] && result != 2*amount) || o.amounts[result+amount] {
			return true
		}
		for factor := range o.factors {
			// The product may have been rounded to a cent.
			if math.Abs(float64(amount)*factor-float64(result)) < 1 {
				return true
			}
		}
	}
	return total == result
}

// giveShare reports whether a percentage is one amount's share of another, or the rest of it.
func (o operands) giveShare(percent string) bool {
	_, decimals, _ := strings.Cut(percent, ".")
	stated, step := numberOf(percent), math.Pow10(-len(decimals))
	for part := range o.amounts {
		for whole := range o.amounts {
			if share := 100 * float64(part) / float64(whole); part != whole && min(math.Abs(share-stated), math.Abs(math.Abs(100-share)-stated)) <= step/2 {
				return true
			}
		}
	}
	return false
}
