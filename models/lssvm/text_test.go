package lssvm

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/modeltest"
	"github.com/fmsql/fmsql/value"
)

// words is an object of ten words out of thousands, after some given members.
func words(r *rand.Rand, members ...string) value.Value {
	for range 10 {
		members = append(members, fmt.Sprintf(`"w%d":1`, r.IntN(3000)))
	}
	return value.String("{" + strings.Join(members, ",") + "}")
}

// messages has one spam in fifty, which has two of forty words. Every hundredth row repeats the one before.
func messages(seed uint64, rows int) *features.Table {
	var row []value.Value
	return generate(seed, rows, "words y", func(r *rand.Rand, i int) []value.Value {
		switch {
		case i%50 == 0:
			offers := []string{fmt.Sprintf(`"offer%d":1`, r.IntN(40)), fmt.Sprintf(`"offer%d":1`, r.IntN(40))}
			row = []value.Value{words(r, offers...), value.Int(1)}
		case i%100 != 99:
			row = []value.Value{words(r), value.Int(0)}
		}
		return row
	})
}

func TestTextGetsTheLinearKernelUnlessTheUserInsists(t *testing.T) {
	for options, want := range map[string]string{`{}`: Linear, `{"kernel":"rbf"}`: RBF} {
		model := trained(t, taggers(400, 1000), options)
		if model.Kernel.Kind != want || model.Setting("kernel").Text() != want || model.nonlinear != (want == RBF) {
			t.Errorf("%s: the kernel is %s, recorded as %s", options, model.Kernel.Kind, model.Setting("kernel"))
		}
	}
}

func TestCurvesAmongWordsAreNoticed(t *testing.T) {
	for name, row := range map[string]func(r *rand.Rand, _ int) []value.Value{
		"in a number": func(r *rand.Rand, _ int) []value.Value {
			a := r.NormFloat64()
			return []value.Value{words(r), value.Float(a), value.Bool(a*a > 0.5)}
		},
		"between two words": func(r *rand.Rand, _ int) []value.Value {
			a, b := r.IntN(2), r.IntN(2)
			return []value.Value{words(r, fmt.Sprintf(`"not":%d,"bad":%d`, a, b)), {}, value.Bool(a == b)}
		},
	} {
		model := trained(t, generate(1, 400, "words a y", row), `{}`)
		if auc := metric(t, model, generate(2, 500, "words a y", row), "auc"); auc < 0.98 {
			t.Errorf("a curve %s: the AUC is %g, with the %s kernel", name, auc, model.Kernel.Kind)
		}
	}
}

func TestAmountsAreNotWeightedAsText(t *testing.T) {
	baskets := func(seed uint64) *features.Table {
		return generate(seed, 3000, "basket y", func(r *rand.Rand, _ int) []value.Value {
			first, second := 1+r.IntN(20), 1+r.IntN(20)
			basket := fmt.Sprintf(`{"a%d":%d, "b%d":%d}`, r.IntN(300), first, r.IntN(300), second)
			return []value.Value{value.String(basket), value.Int(int64(first + second))}
		})
	}
	model := trained(t, baskets(1), `{"kernel":"linear"}`)
	if r2 := metric(t, model, baskets(2), "r2"); r2 < 0.9 {
		t.Errorf("R² is %g, with TF-IDF for %s", r2, model.Setting("tfidf"))
	}
}

func TestARareClassInTextIsLearntAndCalibrated(t *testing.T) {
	for options, rows := range map[string]int{`{}`: 9000, `{"sigma":2, "gamma":4}`: mostExact + 500} {
		model := trained(t, messages(1, rows), options)
		if loss := metric(t, model, messages(2, 2000), "logloss"); loss > 0.01 || len(model.Weights) == 0 {
			t.Errorf("%s: the log loss is %g, with %d linear weights", options, loss, len(model.Weights))
		}
	}
}

func TestThreadsChangeNoByteOfALinearModel(t *testing.T) {
	with := func(options string) []byte { return modeltest.Stored(t, trained(t, taggers(1200, 1000), options)) }
	if !bytes.Equal(with(`{"threads":1}`), with(`{"threads":5}`)) {
		t.Error("one thread and five give different models")
	}
}
