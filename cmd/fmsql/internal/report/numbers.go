package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

func learningChart(name string, curve []float64) *chart {
	c := newChart("Learning curve", "A curve that has levelled off would gain little from more iterations.",
		axisOver("iteration", 1, float64(len(curve))), axisOver(name, curve...))
	points := make([]point, len(curve))
	for i, y := range curve {
		points[i] = point{float64(i + 1), y}
	}
	c.addLine("", modelLine, subsample(points, 500)...)
	return c
}

// errorChart is a histogram. Its points are a prediction and the truth.
func errorChart(points []point) *chart {
	errors := make([]float64, len(points))
	for i, p := range points {
		errors[i] = p.x - p.y
	}
	slices.Sort(errors)
	// The end bars take in the tails, so that one wild row does not flatten the rest.
	tail := (len(errors) + 400) / 500
	x := axisOver("predicted − actual", errors[tail], errors[len(errors)-1-tail], 0)
	step := roundStep(x.high-x.low, min(40, 6+2*math.Sqrt(float64(len(errors)))))
	first, last := math.Floor(x.low/step), math.Floor(x.high/step)
	least, greatest := errors[0], errors[len(errors)-1]
	first, last = first-outcomeOf(math.Floor(least/step) < first), last+outcomeOf(math.Floor(greatest/step) > last)
	counts := make([]float64, int(last-first)+1)
	for _, e := range errors {
		counts[int(min(max(math.Floor(e/step), first), last)-first)]++
	}
	x.low, x.high = first*step, (last+1)*step
	c := newChart("Errors", "How many test rows are off by how much. Right of zero, the prediction is too high.",
		x, axisOver("rows", 0, slices.Max(counts)))
	label := x.labeller(step)
	for i, count := range counts {
		from := (first + float64(i)) * step
		span, farthest := label(from)+" to "+label(from+step), math.NaN()
		if i == 0 && least < from {
			span, farthest = label(from+step)+" or beyond", least
		} else if i == len(counts)-1 && greatest >= from+step {
			span, farthest = label(from)+" or beyond", greatest
		}
		tip := fmt.Sprintf("%s: %.0f of the rows", span, count)
		if c.addBar(from, from+step, count, tip, isFinite(farthest)); isFinite(farthest) {
			c.Caption += fmt.Sprintf(" An end bar is %s, as far as %s.", tip, formatNumber(farthest))
		}
	}
	return c
}

func agreementChart(points []point, target string) *chart {
	shown := subsample(points, 600)
	means, _ := groupMeans(points, math.Inf(1))
	var extremes []float64
	for _, p := range shown {
		extremes = append(extremes, p.x, p.y)
	}
	// One wild row would squeeze the others into a corner.
	slices.Sort(extremes)
	tail, caption := len(extremes)/200, ""
	inner := axisOver("", extremes[tail], extremes[len(extremes)-1-tail])
	if span := inner.high - inner.low; extremes[len(extremes)-1]-extremes[0] > 3*span {
		extremes, caption = []float64{inner.low - span/10, inner.high + span/10}, " A dot on the edge is there or beyond."
	}
	c := newChart("Predicted and actual", "Dots are a sample of the test rows. The line should follow the diagonal."+caption,
		axisOver("predicted "+target, extremes...), axisOver("actual "+target, extremes...))
	for _, p := range shown {
		c.addDot(p, 2, "")
	}
	c.addLine("mean of similar predictions", "series1", means...)
	c.addLine("perfect", baselineLine, point{c.X.low, c.X.low}, point{c.X.high, c.X.high})
	return c
}

// groupMeans sorts points by x, and averages them in groups of a tenth of them, or fewer where those would span more
// than widest. Equal x stay together.
func groupMeans(points []point, widest float64) (means []point, sizes []int) {
	const groups, smallest = 10, 10
	points = slices.SortedFunc(slices.Values(points), func(a, b point) int { return cmp.Compare(a.x, b.x) })
	size := max((len(points)+groups-1)/groups, smallest)
	for len(points) > 0 {
		n := min(smallest, len(points))
		for n < len(points) && (n < size && points[n].x-points[0].x < widest || points[n].x == points[n-1].x ||
			len(points)-n < smallest/2) {
			n++
		}
		var mean point
		for _, p := range points[:n] {
			mean.x, mean.y = mean.x+p.x/float64(n), mean.y+p.y/float64(n)
		}
		means, sizes, points = append(means, mean), append(sizes, n), points[n:]
	}
	return means, sizes
}
