package fm

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/modeltest"
	"github.com/fmsql/fmsql/value"
)

func TestManyClassesThatLieApartAreToldApart(t *testing.T) {
	const side = 7
	squares := func(seed uint64) *features.Table {
		return modeltest.Generate(rand.New(rand.NewPCG(seed, 1)), 10*side*side, "a b y", func(r *rand.Rand, i int) modeltest.Row {
			a, b := i/side%side, i%side
			return modeltest.Row{
				value.Float(float64(a) + r.Float64()), value.Float(float64(b) + r.Float64()), value.String(fmt.Sprint(a, "-", b)),
			}
		})
	}
	model := modeltest.Train(t, modeltest.Request(t, Family, squares(1), "y", ""))
	if accuracy := modeltest.Metric(t, model, squares(2), "accuracy").Value; accuracy < 0.86 {
		t.Errorf("the accuracy is %g", accuracy)
	}
}
