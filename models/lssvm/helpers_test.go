package lssvm

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/linear"
	"github.com/fmsql/fmsql/models/internal/modeltest"
	"github.com/fmsql/fmsql/models/train"
	"github.com/fmsql/fmsql/value"
)

// generate makes a table with the given columns, one of which is the target "y".
func generate(seed uint64, rows int, columns string, row func(r *rand.Rand, i int) []value.Value) *features.Table {
	return modeltest.Generate(rand.New(rand.NewPCG(seed, 7)), rows, columns, row)
}

func numbers(list ...float64) (row []value.Value) {
	for _, x := range list {
		row = append(row, value.Float(x))
	}
	return row
}

// waves has a curved target of two numeric inputs and a key, beside a numeric input that is noise. Rows have weights.
func waves(seed uint64, rows int) *features.Table {
	return generate(seed, rows, "a b noise w y colour", func(r *rand.Rand, _ int) []value.Value {
		a, b, colour := r.NormFloat64(), r.NormFloat64(), r.IntN(3)
		y := 100 + math.Sin(2*a) + a*b/2 + float64(colour) + 0.1*r.NormFloat64()
		return append(numbers(a, 1000*b, r.NormFloat64(), 0.5+r.Float64(), y), value.String(fmt.Sprint("c", colour)))
	})
}

// rings labels a point by its distance from the origin, with a little noise.
func rings(seed uint64, rows, classes int) *features.Table {
	return generate(seed, rows, "a b y", func(r *rand.Rand, _ int) []value.Value {
		class, angle := r.IntN(classes), 2*math.Pi*r.Float64()
		radius := 1 + float64(class) + 0.25*r.NormFloat64()
		return append(numbers(radius*math.Cos(angle), radius*math.Sin(angle)), value.String(fmt.Sprint("ring ", class)))
	})
}

// taggers draws words from a vocabulary whose even words spammers prefer. Most spammers also use "casino".
func taggers(rows, vocabulary int) *features.Table {
	return generate(1, rows, "user_id tags y", func(r *rand.Rand, i int) []value.Value {
		spammer, tags := r.IntN(2), []string{`"link":1`}
		for range 3 + r.IntN(12) {
			word := r.IntN(vocabulary/2)*2 + 1 - spammer
			if r.IntN(5) == 0 {
				word ^= 1
			}
			tags = append(tags, fmt.Sprintf(`"w%d":%d`, word, 1+r.IntN(3)))
		}
		if spammer == 1 && r.IntN(3) == 0 {
			tags = append(tags, `"casino":2`)
		}
		return []value.Value{
			value.Int(int64(5000 + i)), value.String("{" + strings.Join(tags, ",") + "}"), value.Int(int64(spammer)),
		}
	})
}

func request(t testing.TB, table *features.Table, options string) models.Request {
	t.Helper()
	return modeltest.Request(t, Family, table, "y", options)
}

func must[T any](t testing.TB, work func() (T, error)) T {
	t.Helper()
	result, err := work()
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// trained returns the model as it is after being stored and read back.
func trained(t testing.TB, table *features.Table, options string) *Model {
	t.Helper()
	return modeltest.Train(t, request(t, table, options)).(*Model)
}

// prepare returns a trainer with its standardised space.
func prepare(t testing.TB, table *features.Table, options string) (*trainer, *Space) {
	t.Helper()
	r := request(t, table, options)
	problem := must(t, func() (*models.Problem, error) { return train.Prepare(t.Context(), r) })
	trainer := must(t, func() (*trainer, error) { return newTrainer(t.Context(), problem) })
	text, _ := linear.TextInputs(problem.Inputs, problem.Data)
	return trainer, trainer.newSpace(linear.Weightings(problem, text)[0])
}

func metric(t testing.TB, model *Model, table *features.Table, name string) float64 {
	t.Helper()
	return modeltest.Metric(t, model, table, name).Value
}

func wantNear(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %.10g, want %.10g within %g", what, got, want, tolerance)
	}
}

// plainKernel follows the definitions, with none of the index's short cuts.
func plainKernel(k Kernel, width int, x, z linalg.Vector) float64 {
	a, b := make([]float64, width), make([]float64, width)
	linalg.Axpy(1, x, a)
	linalg.Axpy(1, z, b)
	var product, distance float64
	for p := range a {
		product, distance = product+a[p]*b[p], distance+(a[p]-b[p])*(a[p]-b[p])
	}
	switch k.Kind {
	case RBF:
		return math.Exp(-distance / (2 * k.Sigma * k.Sigma))
	case Polynomial:
		return math.Pow(1+product/(k.Sigma*k.Sigma), float64(k.Degree))
	}
	return product
}

// plainOutput is a fit's output for a training row.
func plainOutput(t *trainer, space *Space, f *fit, output int, row int32) float64 {
	x, support := t.points(space, []int32{row}).Row(0), t.points(space, f.support)
	sum, kernel := f.biases[output], t.kernel.withSigma(f.sigma)
	for j := range f.support {
		sum += f.coefficients[output][j] * plainKernel(kernel, space.Scaling.Width, x, support.Row(j))
	}
	return sum
}
