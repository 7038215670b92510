package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/value"
)

// largestDrawn leaves out NULL, and numbers whose differences would overflow.
const largestDrawn = 1e100

// metric is one row of ml_evaluate, explained.
type metric struct {
	Name, Value, StdError, Baseline, BaselineName, Verdict, Meaning string
}

// meaningOf says what a metric measures, and whether less of it is better.
func meaningOf(name string, target *models.Target) (meaning string, isLoss bool) {
	name, k, isTop := strings.Cut(name, "@")
	if isTop {
		return strings.Replace(map[string]string{
			"precision": "Share of a top %s that are hits",
			"recall":    "Share of a user's hits that are in their top %s",
			"ndcg":      "Hits in the top %s, worth more near the top; 1 is a perfect list",
			"map":       "Mean precision at each hit in the top %s",
			"coverage":  "Share of all items that appear in somebody's top %s",
		}[name], "%s", k, 1), false
	}
	label, mean := "a label", ", averaged over the labels"
	if target.Labels.Len() == 2 {
		label, mean = target.Labels.Key(target.Positive).Quoted(), ""
	}
	return map[string]string{
		"rmse":      "Typical error, weighing large ones more; lower is better",
		"mae":       "Mean size of an error; lower is better",
		"r2":        "Share of the variation that is explained",
		"accuracy":  "Share of rows labelled correctly",
		"auc":       "Chance that a row with " + label + " outscores one without; guessing gives 0.5",
		"logloss":   "How far off the probabilities are; lower is better",
		"precision": "Share of the rows given " + label + " that have it" + mean,
		"recall":    "Share of the rows with " + label + " that are found" + mean,
		"f1":        "Precision and recall in one figure",
	}[name], slices.Contains([]string{"rmse", "mae", "logloss"}, name)
}

func number(cell value.Value) float64 {
	if n, ok := cell.Number(); ok {
		return n.Float()
	}
	return math.NaN()
}

// addMetrics judges the model on the test rows.
func (r *reporter) addMetrics() error {
	if r.Test == "" {
		return nil
	}
	switch target := &r.description.Target; {
	case r.description.Task == models.Recommendation:
		r.Definition = fmt.Sprintf("A hit is an item that is new to a user, and that they rate %.4g or more in the test rows.",
			target.Liked())
	case r.description.Catalog != nil:
		r.Definition = "A hit is an item that is new to a user, and that they go on to choose in the test rows."
	case target.Labels.Len() == 2:
		r.Definition = fmt.Sprintf("The positive label is %s.", target.Labels.Key(target.Positive).Quoted())
	}
	const query = "SELECT metric, value, baseline, std_error, baseline_name FROM ml_evaluate(?, ?)"
	err := r.each(query, func(row []value.Value) {
		name, ours, theirs := row[0].Clone().Text(), number(row[1]), number(row[2])
		meaning, isLoss := meaningOf(name, &r.description.Target)
		if name == "note" {
			r.Caveats = append(r.Caveats, row[1].Clone().Text())
			return
		} else if meaning == "" {
			r.addCount(name, int64(ours))
			return
		}
		if name != "rmse" && name != "mae" { // these alone have the target's units, which may be tiny
			ours, theirs = math.Round(ours*1000)/1000, math.Round(theirs*1000)/1000
		}
		m := metric{
			Name: name, Value: formatNumber(ours), StdError: formatNumber(number(row[3])),
			Baseline: formatNumber(theirs), BaselineName: row[4].Clone().Text(), Meaning: meaning,
		}
		switch {
		case math.IsNaN(ours - theirs):
		case m.Value == m.Baseline || math.Abs(ours-theirs) < number(row[3]):
			m.Verdict = "level"
		case ours < theirs == isLoss:
			m.Verdict = "better"
		default:
			m.Verdict = "worse"
		}
		r.Metrics = append(r.Metrics, m)
	}, value.String(r.Name), value.String(r.Test))
	// A policy's rows seldom have the right answer, and still show which rules fire.
	if err != nil && r.IsWritten && strings.Contains(err.Error(), "the target: the source has no column") {
		r.MissingTarget = r.description.Target.Name
		return nil
	}
	return err
}

func (r *reporter) addCount(name string, count int64) {
	if name == "rows" {
		r.TestRows = count
		return
	}
	if caveat := map[string]string{
		"cold_users": "Test users who are new to the model: %d. They are judged on the list that a newcomer gets.",
		"cold_items": "Test items that are new to the model: %d.",
		"seen_pairs": "Test rows whose user and item also met in training: %d. The top-10 figures leave them out.",
	}[name]; caveat != "" && count > 0 {
		if name == "seen_pairs" && r.description.Task == models.Recommendation {
			caveat += " They count in the errors of ratings, and make those look smaller than they are."
		}
		r.Caveats = append(r.Caveats, fmt.Sprintf(caveat, count))
	}
}

// addPredictions draws how the model's answers for the test rows compare with the truth.
func (r *reporter) addPredictions() error {
	has := func(name string) bool {
		return slices.ContainsFunc(r.Metrics, func(m metric) bool { return m.Name == name })
	}
	if !has("accuracy") && !has("rmse") {
		return nil
	}
	target := &r.description.Target
	var numbers []point
	var predictions []prediction
	// Asking for the target as the id brings each true value beside its prediction.
	err := r.each("SELECT id, prediction, score FROM ml_predict_rows(?, ?, ?)", func(row []value.Value) {
		if r.description.Task != models.Classification {
			if p := (point{number(row[1]), number(row[0])}); math.Abs(p.x)+math.Abs(p.y) < largestDrawn {
				numbers = append(numbers, p)
			}
		} else if !row[0].IsMissing() {
			predictions = append(predictions, prediction{target.Labels.Find(row[0]), target.Labels.Find(row[1]), number(row[2])})
		}
	}, value.String(r.Name), value.String(r.Test), value.String(target.Name))
	if len(numbers) > 0 {
		r.Charts = append(r.Charts, errorChart(numbers), agreementChart(numbers, target.Name))
	}
	if len(predictions) > 0 {
		r.addClassFigures(predictions)
	}
	return err
}
