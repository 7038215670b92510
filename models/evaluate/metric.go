package evaluate

import (
	"fmt"
	"math"

	"github.com/fmsql/fmsql/models/metrics"
)

// Metric is a figure for the model, and the same for a baseline. A number is NaN where it has no meaning.
type Metric struct {
	Name            string
	Value, Baseline float64
	// StdError is that of Value or, against another model, that of the difference.
	StdError     float64
	BaselineName string
	IsCount      bool
	// Note is the text of a row named "note", which has no figures.
	Note string

	estimate metrics.Estimate
}

func count(name string, n int) Metric {
	return Metric{Name: name, Value: float64(n), Baseline: math.NaN(), StdError: math.NaN(), IsCount: true}
}

func note(format string, args ...any) Metric {
	nan := math.NaN()
	return Metric{Name: "note", Value: nan, Baseline: nan, StdError: nan, Note: fmt.Sprintf(format, args...)}
}

func newMetric(name string, ours, baseline metrics.Estimate, baselineName string) Metric {
	return Metric{
		Name: name, Value: ours.Value, Baseline: baseline.Value, StdError: ours.StdError(), BaselineName: baselineName,
		estimate: ours,
	}
}

// explained adds a note on the metrics that are NaN, if there are any.
func explained(figures []Metric, cause string) []Metric {
	var names string
	for _, figure := range figures {
		if math.IsNaN(figure.Value) {
			names += ", " + figure.Name
		}
	}
	if names == "" {
		return figures
	}
	return append(figures, note("no %s: %s", names[2:], cause))
}
