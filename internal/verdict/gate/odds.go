package gate

import "math"

// An unchanged job is red at most 0.5% of the time, provided that its case runs are
// independent and that no blocking case fails more than half of the time. That rate
// is spent as 6 streakErrors, 3 earlyLookErrors and 1 lastLookError.
const (
	// streakError is for each of two stages, and in each for three kinds of streak: of
	// a case that never failed on the baseline, of any other, and of one cause.
	streakError    = 0.0002
	earlyLookError = 0.0001
	lastLookError  = 0.0035
)

const (
	// A case is believed to slip more than usualSlip only as far as its baseline shows.
	usualSlip   = 0.5
	highestSlip = 0.8
	// shortestStreak keeps a long history from turning one bad minute red.
	shortestStreak = 5
)

// slip is the most that an expectation is believed to break by chance. One that
// never held gets no allowance, so that a case that is broken stays red.
func (r record) slip(id string) float64 {
	broken := r.all.broken(id)
	if broken == r.all.Runs {
		return usualSlip
	}
	return min(max(float64(broken+1)/float64(r.all.Runs+2), usualSlip), highestSlip)
}

// streak is the number of failures in a row that chance gives less often than risk.
func (r record) streak(id string, risk float64) int {
	for length := shortestStreak; ; length++ {
		slip, passes := r.slip(id), 0.0
		if r.all.Failed == 0 {
			// Chance must give the passes too, and this slip rate makes both likeliest.
			passes = float64(r.planned.Runs)
			slip = min(slip, float64(length)/(float64(length)+passes))
		}
		if math.Pow(1-slip, passes)*math.Pow(slip, float64(length)) <= risk {
			return length
		}
	}
}

// pairing is one case's repeats on the baseline and in this job.
type pairing struct{ before, now Counts }

// score counts the failures that fall on this job, the more the steadier the case
// was. Those of a case that failed a third of its baseline count nothing.
func (p pairing) score(failedNow int) int {
	failedBefore := p.before.Failed + p.now.Failed - failedNow
	return failedNow * max(0, 3-9*failedBefore/p.before.Runs)
}

// chanceOf is an exact permutation test. If nothing changed, each case's failures are
// as likely to fall on any of its repeats, old or new, whatever its slip rate. It
// gives the chances of a higher sum of scores than the one seen, and of the same.
func chanceOf(pairs []pairing) (higher, same float64) {
	const negligible = 1e-18
	// chances[i] is that of a sum that is i+lowest above the one seen.
	chances, lowest := []float64{1}, 0
	for _, p := range pairs {
		failed := p.before.Failed + p.now.Failed
		if failed == 0 {
			continue
		}
		most := min(failed, p.now.Runs)
		next := make([]float64, len(chances)+p.score(most))
		for now := max(0, failed-p.before.Runs); now <= most; now++ {
			chance := math.Exp(logChoose(p.now.Runs, now) + logChoose(p.before.Runs, failed-now) - logChoose(p.now.Runs+p.before.Runs, failed))
			shifted := next[p.score(now):]
			for sum, soFar := range chances {
				shifted[sum] += soFar * chance
			}
		}
		for lowest -= p.score(p.now.Failed); next[0] < negligible; lowest++ {
			next = next[1:]
		}
		for next[len(next)-1] < negligible {
			next = next[:len(next)-1]
		}
		chances = next
	}
	for i, chance := range chances {
		if i+lowest > 0 {
			higher += chance
		} else if i+lowest == 0 {
			same = chance
		}
	}
	return higher, same
}

// chanceOfSlips gives those of more failures than these, and of as many, if every case
// slips as often as it may.
func chanceOfSlips(failed, runs int) (higher, same float64) {
	chance := func(count int) float64 {
		return math.Exp(logChoose(runs, count) + float64(count)*math.Log(usualSlip) + float64(runs-count)*math.Log(1-usualSlip))
	}
	for count := failed + 1; count <= runs; count++ {
		higher += chance(count)
	}
	return higher, chance(failed)
}

func logChoose(n, k int) float64 {
	logFactorial := func(n int) float64 {
		value, _ := math.Lgamma(float64(n + 1))
		return value
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}
