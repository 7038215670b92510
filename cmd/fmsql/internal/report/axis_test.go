package report

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func TestTicksKeepTheirDigits(t *testing.T) {
	for want, a := range map[string]axis{
		"0 0.2 0.4 0.6 0.8 1.0":   {low: 0, high: 1},
		"1.70B 1.75B 1.80B":       {low: 1.69e9, high: 1.81e9},
		"20000002 20000004":       {low: 20_000_001, high: 20_000_005},
		"-50k 0 50k":              {low: -65_000, high: 65_000},
		"2011-07 2012-01 2012-07": {low: 1.3e9, high: 1.35e9, isTime: true},
		"2024-01-06 2024-01-08":   {low: 1704326401, high: 1704700000, isTime: true},
	} {
		a.placeTicks()
		var labels []string
		for _, tick := range a.Ticks {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEndBarsSayThatTheyGoOn(t *testing.T) {
	points := []point{{0, 2e7}}
	for i := range 999 {
		points = append(points, point{float64(i % 100), 50})
	}
	c := errorChart(points)
	if first := c.Bars[0]; first.Tip != "-50 or beyond: 1 of the rows" || first.Height == 0 || c.Bars[len(c.Bars)-1].IsOpenEnded ||
		!strings.Contains(c.Caption, "as far as -20000000") {
		t.Errorf("the first bar is %+v, under %q", first, c.Caption)
	}
}

// A rare label never reaches 0.5, and each threshold that is offered must do what its row says.
func TestThresholdsCountWhatTheyFlag(t *testing.T) {
	var outcomes []point
	for i := range 1000 {
		outcomes = append(outcomes, point{0.3 * math.Pow(float64(i/2)/500, 3), outcomeOf(i > 800 && i%5 == 0)})
	}
	table := newThresholds(outcomes, "")
	if first := table.Rows[0]; first.Value != "0.5" || first.Found != 0 || table.Best.Value != "0.16" || len(table.Rows) < 5 {
		t.Errorf("got %+v", table)
	}
	for _, row := range table.Rows {
		var least float64
		_, _ = fmt.Sscan(row.Value, &least)
		counts := map[float64]int{}
		for _, p := range outcomes {
			counts[p.y] += int(outcomeOf(p.x >= least))
		}
		if counts[1] != row.Found || counts[0] != row.FalseAlarms {
			t.Errorf("%+v flags %v", row, counts)
		}
	}
}

func TestCalibrationHasPointsAcrossTheMiddle(t *testing.T) {
	var outcomes []point
	for i := range 2000 {
		outcomes = append(outcomes, point{float64(i%2) * 0.99, float64(i % 2)})
	}
	for i := range 80 {
		outcomes = append(outcomes, point{0.1 + float64(i)/100, float64(i % 2)})
	}
	if dots := calibrationChart(outcomes, "").Dots; len(dots) < 8 {
		t.Errorf("got only %+v", dots)
	}
}
