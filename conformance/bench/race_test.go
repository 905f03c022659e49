package bench_test

import (
	"math"
	"slices"
	"time"

	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// lap takes one measurement. It is missing where there is none, and so is all that is computed from it.
type lap func(round int) float64

var missing = math.NaN()

// race runs the laps in turn, with another one first in each round, and returns their medians. Round 0 runs
// them in order, and warms them up.
func (b bench) race(laps ...lap) []float64 {
	samples := make([][]float64, len(laps))
	for round, start := 0, time.Now(); round <= b.rounds || time.Since(start) < b.fill; round++ {
		for turn := range laps {
			i := (round + turn) % len(laps)
			samples[i] = append(samples[i], laps[i](round))
			b.must(b.ctx.Err())
		}
	}
	return tree.Map(samples, warmMedian)
}

// warmMedian leaves the first sample out, unless it is the only one.
func warmMedian(samples []float64) float64 {
	if slices.ContainsFunc(samples, math.IsNaN) {
		return missing
	}
	sorted := slices.Sorted(slices.Values(samples[min(1, len(samples)-1):]))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func geometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, ratio := range ratios {
		sum += math.Log(ratio)
	}
	return math.Exp(sum / float64(len(ratios)))
}

// clock returns the milliseconds that some work took.
func clock(work func() error) (float64, error) {
	start := time.Now()
	err := work()
	return time.Since(start).Seconds() * 1000, err
}
