package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// prediction is a classifier's answer for one test row. A label that the model lacks is negative.
type prediction struct {
	actual, predicted int32
	score             float64 // as ml_score gives it
}

// confusion counts test rows by actual and predicted label.
type confusion struct {
	Labels   []string
	Headings []string // of the columns
	// IsNumbered means that the columns go by numbers, as the labels would not fit.
	IsNumbered bool
	Rows       []confusionRow
}

type confusionRow struct {
	Number int
	Label  string
	Cells  []confusionCell
}

type confusionCell struct {
	Count   int
	Percent int // of the row
	IsRight bool
}

func (r *reporter) addClassFigures(predictions []prediction) {
	target := &r.description.Target
	// Past two labels, a score is the probability that the predicted one is right.
	event, outcomes := "the predicted label is right", []point{}
	isBinary := target.Labels.Len() == 2
	if isBinary {
		event = fmt.Sprintf("%s is %s", target.Name, target.Labels.Key(target.Positive).Quoted())
	}
	for _, p := range predictions {
		happened := isBinary && p.actual == target.Positive || !isBinary && p.actual == p.predicted
		if isFinite(p.score) { // A row on which no rule fires has no score.
			outcomes = append(outcomes, point{p.score, outcomeOf(happened)})
		}
	}
	if isBinary && slices.ContainsFunc(outcomes, func(p point) bool { return p.y != outcomes[0].y }) {
		r.Thresholds = newThresholds(outcomes, event)
		r.Thresholds.Unscored = len(predictions) - len(outcomes)
		c := newChart("ROC curve", "What each threshold on the probability that "+event+" finds, and at what cost.",
			axisOver("false alarms, as a share of the other rows", 0, 1), axisOver("share found", 0, 1))
		c.addLine("model", modelLine, subsample(r.Thresholds.roc, 1000)...)
		c.addLine("guessing", baselineLine, point{0, 0}, point{1, 1})
		r.Charts = append(r.Charts, c)
	}
	if len(outcomes) > 0 {
		r.Charts = append(r.Charts, calibrationChart(outcomes, event))
	}
	r.Confusion = r.confusionMatrix(predictions)
}

func calibrationChart(outcomes []point, event string) *chart {
	// Where the label is rare so are high probabilities, and the chart shows the corner that is in use.
	top := min(1, 1.1*max(slices.MaxFunc(outcomes, func(a, b point) int { return cmp.Compare(a.x, b.x) }).x, 1e-6))
	means, sizes := groupMeans(outcomes, top/10)
	for _, p := range means {
		top = max(top, p.y)
	}
	c := newChart("Calibration", "The probability that "+event+", against how often it is so, in groups of test rows. "+
		"A larger dot has more rows.", axisOver("predicted probability", 0, top), axisOver("actual share", 0, top))
	c.addLine("model", modelLine, means...)
	c.addLine("perfect", baselineLine, point{0, 0}, point{top, top})
	for i, p := range means {
		c.addDot(p, math.Round(25+45*math.Sqrt(float64(sizes[i])/float64(slices.Max(sizes))))/10,
			fmt.Sprintf("predicted %s, actual %s: %d of the rows", formatNumber(p.x), formatNumber(p.y), sizes[i]))
	}
	return c
}

// confusionMatrix shows the commonest labels, and the rest as one.
func (r *reporter) confusionMatrix(predictions []prediction) *confusion {
	const mostLabels = 12
	target := &r.description.Target
	var shown []int32
	for label := range int32(target.Labels.Len()) {
		shown = append(shown, label)
	}
	frequency := map[int32]int{}
	for _, p := range predictions {
		frequency[p.actual]++
	}
	slices.SortStableFunc(shown, func(a, b int32) int { return cmp.Compare(frequency[b], frequency[a]) })
	shown = slices.Sorted(slices.Values(shown[:min(len(shown), mostLabels)]))

	table := &confusion{}
	places := map[int32]int{}
	for place, label := range shown {
		places[label], table.Labels = place, append(table.Labels, target.Labels.Key(label).String())
	}
	placeOf := func(label int32) int {
		if place, isShown := places[label]; isShown {
			return place
		}
		table.Labels = append(table.Labels[:len(shown)], "(other or none)")
		return len(shown)
	}
	var counts [mostLabels + 1][mostLabels + 1]int
	var totals [mostLabels + 1]int
	for _, p := range predictions {
		counts[placeOf(p.actual)][placeOf(p.predicted)]++
		totals[placeOf(p.actual)]++
	}
	table.IsNumbered = len(shown) > 3 ||
		slices.ContainsFunc(table.Labels[:len(shown)], func(label string) bool { return len(label)*len(table.Labels) > 30 })
	for actual, label := range table.Labels {
		row := confusionRow{Number: actual + 1, Label: label}
		for predicted, count := range counts[actual][:len(table.Labels)] {
			isRight := actual == predicted && actual < len(shown)
			row.Cells = append(row.Cells, confusionCell{count, 100 * count / max(totals[actual], 1), isRight})
		}
		if actual < len(shown) || totals[actual] > 0 || table.IsNumbered {
			table.Rows = append(table.Rows, row)
		}
	}
	for i, label := range table.Labels {
		if table.IsNumbered {
			label = fmt.Sprint("#", i+1)
		}
		table.Headings = append(table.Headings, label)
	}
	return table
}
