package fuzzy_test

import (
	"math"
	"testing"

	"github.com/fmsql/fmsql/models/fuzzy"
	"github.com/fmsql/fmsql/models/internal/modeltest"
	"github.com/fmsql/fmsql/value"
)

type row = modeltest.Row

// trainOn learns the last column.
func trainOn(t testing.TB, rows []row, options string, names ...string) fuzzy.Model {
	t.Helper()
	table := modeltest.TableOf(rows, names...)
	request := modeltest.Request(t, fuzzy.Family, table, table.Names()[len(table.Columns)-1], options)
	return modeltest.Train(t, request).(fuzzy.Model)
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

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }
