package recommend

import (
	"strings"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/recommend/ials"
	"github.com/fmsql/fmsql/value"
)

// Results are the names that training records in the summary, beside the settings.
var Results = []string{"confidence", "parts", "choice_factors", "choice_iterations", "choice_regularization", "choice_confidence"}

// settings are what the options say about the order of lists. With ratings, most are the rating model's alone.
type settings struct {
	als ials.Settings
	// quick leaves out validation and the slow parts.
	quick bool
}

func readSettings(problem *models.Problem) (s settings) {
	// Past so many pairs, validation takes time that someone who sets the iterations wants to decide on.
	const manyPairs = 200_000
	// With ratings, a pass is worth so many sweeps of the rating model.
	const sweepsPerPass = 3
	given := func(name string) bool { return problem.Given(name).Kind != value.Null }
	if given("factors") {
		s.als.Factors = max(int(problem.Given("factors").Int()), 1)
	}
	s.als.Passes = int(problem.Given("iterations").Int())
	s.quick = given("iterations") && len(problem.Pairs.Items) > manyPairs
	if problem.Task == models.Ranking && problem.Catalog.Log != nil { // so that a summary's settings give the same parts
		s.quick = s.quick && s.als.Passes < ials.DefaultPasses
	}
	if problem.Task == models.Recommendation {
		s.als.Passes = min((s.als.Passes+sweepsPerPass-1)/sweepsPerPass, ials.DefaultPasses)
		s.quick = s.quick && s.als.Passes < ials.DefaultPasses
		return s
	}
	if solver := problem.Given("solver").Text(); solver == "sgd" {
		s.als.Regularization, s.als.Passes = 0, min(s.als.Passes, ials.DefaultPasses)
		problem.Notef(`bare interactions are fitted by "als", which ranks better than "sgd"; it chooses its own regularization`)
	} else if given("regularization") {
		s.als.Regularization = max(problem.Given("regularization").Float(), ials.LeastPenalty)
	}
	if problem.Given("solver").Text() == "bayes" {
		problem.Notef(`bare interactions are fitted by "als"; "bayes" is for a target`)
	}
	if problem.Given("degree").Int() > 2 || given("learning_rate") || given("init_stddev") {
		problem.Notef(`"degree", "learning_rate" and "init_stddev" have no effect on bare interactions`)
	}
	return s
}

// record puts the settings in effect in the summary, beside those of the rating model if there is one.
func (t *trainer) record() {
	problem, o, prefix := t.problem, t.outcome, "choice_"
	if problem.Task == models.Ranking {
		prefix = ""
		problem.CurveName, problem.Curve = "relative change of the scores", o.Curve
		problem.Record("solver", value.String("als"))
	}
	rounded := func(x float64) value.Value { return value.Float(numeric.RoundTo(x, x/10)) }
	problem.Record(prefix+"factors", value.Int(int64(o.Factors)))
	problem.Record(prefix+"iterations", value.Int(int64(o.Passes)))
	if t.als.Regularization == 0 {
		problem.Record(prefix+"regularization", rounded(o.Regularization))
	}
	problem.Record(prefix+"confidence", rounded(o.Confidence))
	problem.Record("parts", value.String(strings.Join(t.model.usedParts(), ", ")))
	if t.quick {
		problem.Notef(`with "iterations" on so many rows, the order of lists is fitted quickly, without validation or the ` +
			`slower parts; leave it out for better lists`)
	}
	if t.popularityWon {
		problem.Notef("personal lists did not clearly beat popularity on held-out pairs, so recommendations keep close " +
			"to it; more rows for each user would help")
	}
}
