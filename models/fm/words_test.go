package fm_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/modeltest"
	"github.com/fmsql/fmsql/value"
)

// documents count words, of which the low numbers are the common ones. target may add to them.
func documents(seed uint64, rows int, target func(*rand.Rand, map[int]int) value.Value) *features.Table {
	return generated(seed, rows, func(random *rand.Rand) []value.Value {
		counts := map[int]int{}
		for range 5 + random.IntN(40) {
			counts[int(math.Pow(1500, random.Float64()))]++
		}
		y := target(random, counts)
		text, _ := json.Marshal(counts)
		return []value.Value{value.String(string(text)), y}
	}, "words")
}

// topic adds a few words of one of so many topics.
func topic(random *rand.Rand, counts map[int]int, first, topics int) int {
	chosen := random.IntN(topics)
	for range 4 {
		counts[first+10*chosen+random.IntN(10)]++
	}
	return chosen
}

func TestWordsThatAddUpGetNoPairs(t *testing.T) {
	for _, classes := range []int{2, 3} {
		target := func(random *rand.Rand, counts map[int]int) value.Value {
			return value.String(fmt.Sprint("topic", topic(random, counts, 100, classes)))
		}
		var stored [2]string
		for i, threads := range []int{1, 5} {
			model := trainTable(t, documents(1, 3000, target), fmt.Sprintf(`{"threads":%d}`, threads))
			got, d := modeltest.Metric(t, model, documents(2, 1000, target), "logloss").Value, model.Describe()
			if !(got < 0.02) || d.Setting("factors") != value.Int(0) {
				t.Errorf("%d classes: the log loss is %v, with %v", classes, got, d.Settings)
			}
			stored[i] = string(modeltest.Stored(t, modeltest.Reopened(t, model)))
		}
		if stored[0] != stored[1] {
			t.Errorf("%d classes: the threads change the model", classes)
		}
	}
}

func TestWordsThatMatterInPairsGetThem(t *testing.T) {
	agree := func(random *rand.Rand, counts map[int]int) value.Value {
		return value.Bool(topic(random, counts, 100, 2) == topic(random, counts, 200, 2))
	}
	model := trainTable(t, documents(1, 1500, agree), `{"iterations":40}`)
	got, d := modeltest.Metric(t, model, documents(2, 1000, agree), "auc").Value, model.Describe()
	if !(got > 0.95) || d.Setting("tfidf").Kind != value.Null {
		t.Errorf("AUC is %v, with %v", got, d.Settings)
	}
}

func TestTFIDFIsUsedWhereItHelps(t *testing.T) {
	for want, divisor := range map[value.Value]func(words int) float64{
		value.String("words"): func(words int) float64 { return float64(words) },
		{}:                    func(int) float64 { return 1 },
	} {
		target := func(_ *rand.Rand, counts map[int]int) value.Value {
			tone, words := 0, 0
			for word, count := range counts {
				tone, words = tone+count*(word%2*2-1)*min(word/5, 1), words+count
			}
			return value.Float(float64(tone) / divisor(words))
		}
		model := trainTable(t, documents(1, 3000, target), "")
		got := modeltest.Metric(t, model, documents(2, 1000, target), "r2").Value
		if d := model.Describe(); d.Setting("tfidf") != want || !(got > 0.75) {
			t.Errorf("R² is %v with %v, and TF-IDF should be for %v", got, d.Settings, want)
		}
	}
}

func TestAFewWordyRowsGiveFiniteAnswers(t *testing.T) {
	for _, rows := range []int{2, 7, 40} {
		row := 0
		table := documents(1, rows, func(_ *rand.Rand, counts map[int]int) value.Value {
			for word := range 300 {
				counts[300*row+word]++
			}
			row++
			return value.Int(int64(row % 2))
		})
		eachResult(t, trainTable(t, table, ""), table, func(_ []value.Value, result models.Result) {
			if !(result.Score > 0 && result.Score < 1) {
				t.Errorf("%d rows: a score is %v", rows, result.Score)
			}
		})
	}
}

func TestChoosingSettingsForWordsStops(t *testing.T) {
	coin := func(random *rand.Rand, _ map[int]int) value.Value { return value.Int(random.Int64N(2)) }
	modeltest.WantStopAt(t, "choosing settings", tableRequest(t, documents(1, 200, coin), ""))
}
