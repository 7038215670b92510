package report

import (
	"fmt"
	"math"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/value"
)

const mostInputs = 20

// importance is one row of ml_importance. Percent is its length as a bar.
type importance struct {
	Input, Value, StdError string
	Percent                float64
	IsNoise                bool
}

func (r *reporter) addImportance() error {
	if r.Metrics == nil || r.description.Catalog != nil {
		return nil
	}
	loss := "the RMSE"
	if r.description.Task == models.Classification {
		loss = "the log loss"
	}
	r.ImportanceNote = "How much " + loss + " rises when an input is shuffled among the test rows. Inputs that say the " +
		"same share their importance. A grey bar is within two standard errors of nothing."
	inputs, greatest := 0, math.SmallestNonzeroFloat64
	err := r.each("SELECT input, importance, std_error FROM ml_importance(?, ?)", func(row []value.Value) {
		rise, noise := number(row[1]), number(row[2])
		if inputs++; inputs <= mostInputs && isFinite(rise) {
			greatest = max(greatest, rise)
			r.Importance = append(r.Importance, importance{
				row[0].Clone().Text(), formatLike(rise, greatest), formatLike(noise, greatest),
				math.Round(100 * max(rise, 0) / greatest), rise <= 2*noise,
			})
		}
	}, value.String(r.Name), value.String(r.Test))
	if inputs > mostInputs {
		r.ImportanceNote += fmt.Sprintf(" These are the top %d of %d; ml_importance lists them all.", mostInputs, inputs)
	}
	return err
}

// formatLike spells a number to the place of the greatest one's third digit, so that a column of them lines up.
func formatLike(number, greatest float64) string {
	if greatest < 1e-6 || greatest >= 100 || !isFinite(number) {
		return formatNumber(number)
	}
	places := 2 - int(math.Floor(math.Log10(greatest)))
	return fmt.Sprintf("%.*f", places, math.Round(number*math.Pow10(places))/math.Pow10(places)+0)
}
