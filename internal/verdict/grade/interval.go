package grade

import "math"

const z95 = 1.96

// unit is one independent observation of a difference in pass rate.
type unit struct{ difference, weight float64 }

// estimate gives the weighted mean difference and its 95% interval.
//
// Two made-up units, +1 and -1, keep the interval honest on few cases and give
// it a width when nothing differs. The weights are scaled to add up to the
// effective number of units (Kish), so uneven weights widen the interval and
// even ones drop out.
func estimate(units []unit) (mean, low, high float64) {
	var total, squaredShares float64
	for _, u := range units {
		total += u.weight
		mean += u.weight * u.difference
	}
	mean /= total
	for _, u := range units {
		squaredShares += square(u.weight / total)
	}
	n := 1 / squaredShares

	centre := mean * n / (n + 2)
	spread := square(1-centre) + square(1+centre)
	for _, u := range units {
		spread += square(u.weight / total * n * (u.difference - centre))
	}
	margin := z95 * math.Sqrt(spread) / (n + 2)
	return mean, max(-1, centre-margin), min(1, centre+margin)
}

func square(x float64) float64 { return x * x }
