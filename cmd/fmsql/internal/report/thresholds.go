package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// thresholds is what a few cut-offs on a binary classifier's score would do on the test rows.
type thresholds struct {
	Event                string
	Positives, Negatives int
	Unscored             int
	Best                 threshold
	Rows                 []threshold
	roc                  []point // the rates of false and of true positives at each score
}

type threshold struct {
	Value, Purpose                    string
	Found, FalseAlarms                int
	Recall, FalseAlarmRate, Precision string
}

// newThresholds takes scores with outcomes of 0 or 1, of which both occur.
func newThresholds(outcomes []point, event string) *thresholds {
	outcomes = slices.SortedFunc(slices.Values(outcomes), func(a, b point) int { return cmp.Compare(b.x, a.x) })
	t, candidates := &thresholds{Event: event, roc: []point{{0, 0}}}, []float64{0.5}
	for i, p := range outcomes {
		t.Positives, t.Negatives = t.Positives+int(p.y), t.Negatives+1-int(p.y)
		if i+1 == len(outcomes) || outcomes[i+1].x != p.x {
			t.roc, candidates = append(t.roc, point{float64(t.Negatives), float64(t.Positives)}), append(candidates, roundDown(p.x))
		}
	}
	for i, p := range t.roc {
		t.roc[i] = point{p.x / float64(t.Negatives), p.y / float64(t.Positives)}
	}
	slices.SortFunc(candidates, func(a, b float64) int { return cmp.Compare(b, a) })
	var all []threshold
	flagged, found := 0, 0
	for _, least := range slices.Compact(candidates) {
		for ; flagged < len(outcomes) && outcomes[flagged].x >= least; flagged++ {
			found += int(outcomes[flagged].y)
		}
		all = append(all, threshold{Value: strconv.FormatFloat(least, 'f', -1, 64), Found: found, FalseAlarms: flagged - found})
	}
	f1 := func(row threshold) float64 {
		return float64(row.Found) / float64(row.Found+row.FalseAlarms+t.Positives)
	}
	t.Best = slices.MaxFunc(all, func(a, b threshold) int { return cmp.Compare(f1(a), f1(b)) })
	// Beside those two, the table has the highest thresholds that find these shares.
	shares := []float64{0.25, 0.5, 0.8, 0.95}
	for _, row := range all {
		var purposes []string
		if row == t.Best {
			purposes = append(purposes, "best F1")
		}
		if row.Value == "0.5" {
			purposes = append(purposes, "as ml_predict")
		}
		wanted := len(shares)
		shares = slices.DeleteFunc(shares, func(share float64) bool { return float64(row.Found) >= share*float64(t.Positives) })
		if purposes != nil || len(shares) < wanted {
			row.Purpose, row.Precision = strings.Join(purposes, ", "), percent(row.Found, row.Found+row.FalseAlarms)
			row.Recall, row.FalseAlarmRate = percent(row.Found, t.Positives), percent(row.FalseAlarms, t.Negatives)
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}

// roundDown keeps two digits of a probability's distance from 0 or 1, and at most nine places.
func roundDown(score float64) float64 {
	scale := math.Pow10(1 - int(math.Floor(math.Log10(max(min(score, 1-score), 1e-8)))))
	return math.Floor(score*scale) / scale
}

func percent(part, whole int) string {
	switch share := 100 * float64(part) / float64(whole); {
	case whole == 0:
		return "–"
	case part == 0 || part == whole || share >= 10 && share < 99:
		return fmt.Sprintf("%.0f%%", share)
	case share < 0.1:
		return "under 0.1%"
	default:
		return fmt.Sprintf("%.1f%%", min(share, 99.9))
	}
}

func outcomeOf(happened bool) float64 {
	if happened {
		return 1
	}
	return 0
}
