package lssvm

import (
	"encoding/csv"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/internal/shareddata"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/value"
)

// readShared returns the records of a public CSV file, without any header.
func readShared(t *testing.T, name string) [][]string {
	file := must(t, func() (*os.File, error) { return os.Open(shareddata.Path(t, name)) })
	defer file.Close()
	records := must(t, csv.NewReader(file).ReadAll)
	if _, isNumber := value.String(records[0][0]).Number(); !isNumber {
		return records[1:]
	}
	return records
}

// tableOf takes the last field for the target.
func tableOf(records [][]string) *features.Table {
	var names []string
	for i := range len(records[0]) - 1 {
		names = append(names, "x"+strconv.Itoa(i))
	}
	table := features.NewTable(append(names, "y")...)
	for _, record := range records {
		var row []value.Value
		for _, field := range record {
			row = append(row, value.String(field))
		}
		table.Append(row...)
	}
	return table
}

func wantAUC(t *testing.T, training, test [][]string, least float64) {
	if auc := metric(t, train(t, tableOf(training), `{}`), tableOf(test), "auc"); auc < least {
		t.Errorf("the AUC is %.4f, want %g", auc, least)
	}
}

// everyFifth holds out the records whose number, counted from 1, five divides.
func everyFifth(records [][]string) (training, test [][]string) {
	for i, record := range records {
		if (i+1)%5 == 0 {
			test = append(test, record)
		} else {
			training = append(training, record)
		}
	}
	return training, test
}

func TestAccuracyOnDiabetes(t *testing.T) {
	wantAUC(t, readShared(t, "tabular/diabetes_train.txt"), readShared(t, "tabular/diabetes_test.txt"), 0.88)
}

func TestAccuracyOnSynth(t *testing.T) {
	wantAUC(t, readShared(t, "tabular/synth_train.csv"), readShared(t, "tabular/synth_test.csv"), 0.965)
}

func TestAccuracyOnSpambase(t *testing.T) {
	training, test := everyFifth(readShared(t, "tabular/spambase.csv"))
	wantAUC(t, training, test, 0.98)
}

func TestAccuracyOnLabelledSpammers(t *testing.T) {
	products := map[string][]string{}
	for _, review := range readShared(t, "spam/reviews.csv") {
		products[review[0]] = append(products[review[0]], review[1])
	}
	var training, test [][]string
	for _, user := range readShared(t, "spam/labels.csv") {
		part := &training
		if must(t, func() (int, error) { return strconv.Atoi(user[0]) })%5 == 0 {
			part = &test
		}
		*part = append(*part, []string{"[" + strings.Join(products[user[0]], ",") + "]", user[1]})
	}
	wantAUC(t, training, test, 0.984)
}
