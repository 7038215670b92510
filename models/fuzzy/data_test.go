package fuzzy_test

import (
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/internal/shareddata"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy"
	"github.com/fmsql/fmsql/value"
)

type row = []value.Value

// cell reads a number as one, "?" as NULL, and anything else as text.
func cell(text string) value.Value {
	if number, isNumber := value.String(text).Number(); isNumber {
		return number
	} else if text == "?" {
		return value.Value{}
	}
	return value.String(text)
}

func split(text, separator string) (rows []row) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		var cells row
		for field := range strings.SplitSeq(strings.TrimSpace(line), separator) {
			cells = append(cells, cell(field))
		}
		rows = append(rows, cells)
	}
	return rows
}

func readShared(t testing.TB, separator string, names ...string) (rows []row) {
	t.Helper()
	for _, name := range names {
		content, err := os.ReadFile(shareddata.Path(t, name))
		if err != nil {
			t.Fatal(err)
		}
		rows = append(rows, split(string(content), separator)...)
	}
	return rows
}

// tableOf names the columns as given or, by default, x1, x2… and y.
func tableOf(rows []row, names ...string) *features.Table {
	if names == nil {
		for i := range len(rows[0]) - 1 {
			names = append(names, "x"+strconv.Itoa(i+1))
		}
		names = append(names, "y")
	}
	table := features.NewTable(names...)
	for _, cells := range rows {
		table.Append(cells[:len(names)]...)
	}
	return table
}

func train(t testing.TB, request models.Request, options string) fuzzy.Model {
	t.Helper()
	var err error
	if request.Options, err = models.ParseOptions(fuzzy.Family, options); err != nil {
		t.Fatal(err)
	}
	model, err := models.Train(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return model.(fuzzy.Model)
}

func trainOn(t testing.TB, rows []row, options string, names ...string) fuzzy.Model {
	t.Helper()
	table := tableOf(rows, names...)
	return train(t, models.Request{Table: table, Target: table.Names()[len(table.Columns)-1]}, options)
}

// evaluate returns each metric, and its baseline under the name with "baseline " before it.
func evaluate(t testing.TB, model models.Model, table *features.Table) map[string]float64 {
	t.Helper()
	metrics, err := models.Evaluate(t.Context(), model, table, "")
	if err != nil {
		t.Fatal(err)
	}
	figures := map[string]float64{}
	for _, metric := range metrics {
		figures[metric.Name], figures["baseline "+metric.Name] = metric.Value, metric.Baseline
	}
	return figures
}

func score(t testing.TB, model models.Model, inputs ...value.Value) models.Result {
	t.Helper()
	var result models.Result
	if err := model.NewScorer().Score(inputs, models.WantPrediction|models.WantScore, &result); err != nil {
		t.Fatal(err)
	}
	return result
}

func ruleTexts(t testing.TB, model fuzzy.Model) (texts []string) {
	t.Helper()
	rules, err := model.Rules(nil, value.Value.String)
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range rules {
		texts = append(texts, rule.Text)
	}
	return texts
}

// fold parts every fifth row from the others.
func fold(rows []row, number int) (training, test []row) {
	for i, cells := range rows {
		if i%5 == number {
			test = append(test, cells)
		} else {
			training = append(training, cells)
		}
	}
	return training, test
}

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }
