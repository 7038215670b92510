package lssvm

import (
	"fmt"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/topk"
	"github.com/fmsql/fmsql/value"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// An explanation has at most so many inputs, and so many training rows out of the nearest.
const shownInputs, shownRows, nearestRows = 10, 5, 10

// exemplars is what a model keeps only to explain itself.
type exemplars struct {
	// column names the support rows, whose names and targets follow. A target is a number, or a label's number.
	column  string
	names   []value.Value
	targets []float64
	// multipliers stand in for coefficients where those are zero, or belong to landmarks and so are huge and cancel.
	multipliers []float64
}

func (t *trainer) exemplars(f *fit, slope float64) (e exemplars) {
	for _, row := range f.support {
		var name value.Value
		e.column, name = t.RowName(int(row))
		e.names = append(e.names, name)
	}
	e.targets = features.Gather(t.Targets(), f.support, 0)
	e.multipliers = slices.Concat(f.multipliers...)
	floats.Scale(slope, e.multipliers)
	return e
}

func (e *exemplars) code(c *codec.Coder, m *Model) {
	c.Text("row_column", &e.column)
	c.Values("row_names", &e.names)
	codec.Numbers(c, "row_targets", &e.targets)
	codec.Numbers(c, "row_multipliers", &e.multipliers)
	noLabel := func(label float64) bool { return !(label >= 0 && label < float64(m.Target.Labels.Len())) }
	c.Require(len(e.names) == m.Support.Rows() && len(e.targets) == len(e.names) &&
		(len(e.multipliers) == 0 || len(e.multipliers) == len(m.Coefficients)) &&
		(m.Task != models.Classification || !slices.ContainsFunc(e.targets, noLabel)),
		"its training rows are inconsistent")
}

// Explain implements models.Explainer. Weights are on the scale of the number, or of the logit of the label that
// the score is the probability of.
func (m *Model) Explain(inputs []value.Value, _ models.Namer) ([]models.Reason, error) {
	s := m.newScorer()
	if err := s.evaluate(inputs); err != nil {
		return nil, err
	}
	output := floats.MaxIdx(s.outputs[:len(m.Biases)])
	return append(s.inputReasons(inputs, output), s.rowReasons(output)...), nil
}

// inputReasons says how far the output would fall if an input were missing, and so typical, or a term were absent.
func (s *scorer) inputReasons(inputs []value.Value, output int) (reasons []models.Reason) {
	type effect struct {
		input   int
		feature int32
		weight  float64
	}
	effectOf, without, effects := s.effectOf(output), s.newScorer(), make([]effect, 0, len(s.point.Indices))
	for i, in := range s.Inputs {
		low, high := s.Space.featureRange(i)
		if key := s.cells[i].Key; in.Role == features.Categorical {
			if key != features.Unknown {
				copy(without.cells, s.cells)
				without.cells[i].Key = features.Unknown
				without.evaluateCells()
				effects = append(effects, effect{i, int32(low) + key, s.outputs[output] - without.outputs[output]})
			}
			continue
		}
		first, _ := slices.BinarySearch(s.point.Indices, int32(low))
		end, _ := slices.BinarySearch(s.point.Indices, int32(high))
		var to float32
		if in.Role == features.Numeric {
			if to = s.Space.typical(i); first == end {
				effects = append(effects, effect{i, int32(low), effectOf(int32(low), 0, to)})
			}
		}
		for k, feature := range s.point.Indices[first:end] {
			effects = append(effects, effect{i, feature, effectOf(feature, s.point.Values[first+k], to)})
		}
	}
	for _, e := range largest(effects, shownInputs, func(e effect) float64 { return e.weight }) {
		text := models.InputText(s.Inputs, inputs, e.input, e.feature-s.Space.Scaling.Columns[e.input].Offset)
		reasons = append(reasons, models.Reason{Kind: "input", Text: text, Weight: e.weight})
	}
	return reasons
}

// effectOf returns a function that says how far an output would fall if one coordinate of the point were changed.
func (s *scorer) effectOf(output int) func(feature int32, from, to float32) float64 {
	var partials []float64
	if s.nonlinear {
		partials = slices.Clone(s.evaluator.partials(s.Kernel, s.point, 0))
	}
	unit, norm := linalg.Vector{Indices: []int32{0}, Values: []float32{1}}, s.point.SquaredNorm()
	return func(feature int32, from, to float32) float64 {
		step := float64(to) - float64(from)
		unit.Indices[0] = feature
		linear := -step * s.linear(output, unit)
		if !s.nonlinear || step == 0 {
			return linear
		}
		copy(s.evaluator.row, partials)
		s.evaluator.addProducts(s.Kernel.productFactor()*step, unit, 0)
		s.Kernel.apply(s.evaluator.row, norm+step*(float64(to)+float64(from)))
		return linear + s.outputs[output] - s.output(output, s.evaluator.row[:s.Support.Rows()])
	}
}

// rowReasons picks among the training rows that are most alike. Each counts for its multiplier times how much more
// alike it is than the average; the multipliers add up to zero, so over all rows these parts add up to the output.
func (s *scorer) rowReasons(output int) (reasons []models.Reason) {
	m, p := s.Model, s.index().newEvaluator()
	e, values := &m.exemplars, p.kernelRow(m.Kernel, s.point)
	floats.AddConst(-stat.Mean(values, nil), values)
	multipliers, similarity := m.Coefficients, values
	if len(e.multipliers) > 0 {
		multipliers = e.multipliers
	}
	if m.Kernel.Kind == Linear { // a product favours far-out rows, so go by distance
		similarity = floats.AddScaledTo(make([]float64, p.count), values, -0.5, p.norms[:p.count])
		floats.AddConst(-stat.Mean(similarity, nil), similarity)
	}
	part := func(j int32) float64 { return multipliers[output*p.count+int(j)] * values[j] }
	alike := largest(numeric.Upto(p.count), nearestRows, func(j int32) float64 { return max(similarity[j], 0) })
	for _, j := range largest(alike, shownRows, part) {
		target := value.Float(e.targets[j])
		if m.Task == models.Classification {
			target = m.Target.Labels.Key(int32(e.targets[j]))
		}
		reasons = append(reasons, models.Reason{
			Kind: "row", Weight: part(j), Item: e.names[j],
			Text: fmt.Sprintf("like %s %s, whose %s is %s", e.column, e.names[j], m.Target.Name, target),
		})
	}
	return reasons
}

// largest returns the elements whose weights are furthest from zero, in that order, and none that has no weight.
func largest[T any](list []T, count int, weight func(T) float64) (kept []T) {
	sizes := make([]float32, len(list))
	for i, element := range list {
		sizes[i] = float32(math.Abs(weight(element)))
	}
	for _, entry := range topk.Select(nil, sizes, count, nil) {
		if sizes[entry.Item] > 0 {
			kept = append(kept, list[entry.Item])
		}
	}
	return kept
}
