package lssvm

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/value"
)

// An explanation has at most so many inputs, and so many training rows out of the nearest.
const shownInputs, shownRows, nearestRows = 10, 5, 10

// witnesses is what a model keeps only to explain itself.
type witnesses struct {
	// column names the support rows, whose names and targets follow. A target is a number, or a label's number.
	column  string
	names   []value.Value
	targets []float64
	// multipliers stand in for coefficients where those belong to landmarks, and so are huge and cancel.
	multipliers []float64
}

func (t *trainer) witnesses(f *fit, slope float64) (w witnesses) {
	for _, row := range f.support {
		var name value.Value
		w.column, name = t.RowName(int(row))
		w.names, w.targets = append(w.names, name), append(w.targets, t.rawTarget(row))
	}
	if t.Setting("landmarks").IsNumber() {
		w.multipliers = slices.Concat(f.multipliers...)
		floats.Scale(slope, w.multipliers)
	}
	return w
}

func (w *witnesses) code(c *codec.Coder, m *Model) {
	c.Text("row_column", &w.column)
	c.Values("row_names", &w.names)
	codec.Numbers(c, "row_targets", &w.targets)
	codec.Numbers(c, "row_multipliers", &w.multipliers)
	noLabel := func(label float64) bool { return !(label >= 0 && label < float64(m.Target.Labels.Len())) }
	c.Require(len(w.names) == m.Support.Len() && len(w.targets) == len(w.names) &&
		(len(w.multipliers) == 0 || len(w.multipliers) == len(m.Coefficients)) &&
		(m.Task != models.Classification || !slices.ContainsFunc(w.targets, noLabel)),
		"its training rows are inconsistent")
}

// Explain implements models.Explainer. Weights are on the scale of the number, or of the logit of the label that
// the score is the probability of.
func (m *Model) Explain(inputs []value.Value, _ models.Namer) ([]models.Reason, error) {
	s := m.newScorer()
	values, err := s.evaluate(inputs)
	if err != nil {
		return nil, err
	}
	output := floats.MaxIdx(s.outputs[:len(m.Biases)])
	rows := m.rowReasons(values, output)
	return append(s.inputReasons(inputs, output), rows...), nil
}

// inputReasons says how far the output would fall if a measure were missing, and so typical, or a key were absent.
func (s *scorer) inputReasons(inputs []value.Value, output int) (reasons []models.Reason) {
	overlaps := slices.Clone(s.probe.overlaps(s.Kernel, s.point, 0))
	add := func(place int32, from, to float32, text string) {
		if from != to {
			weight := s.outputs[output] - s.moved(overlaps, output, place, float64(from), float64(to))
			reasons = append(reasons, models.Reason{Kind: "input", Text: text, Weight: weight})
		}
	}
	for i, in := range s.Inputs {
		low, high := s.Space.places(i)
		first, _ := slices.BinarySearch(s.point.Places, int32(low))
		end, _ := slices.BinarySearch(s.point.Places, int32(high))
		if in.Role == features.Measure {
			var from float32
			if first < end {
				from = s.point.Values[first]
			}
			add(int32(low), from, s.Space.typical(i), fmt.Sprintf("%s = %s", in.Name, inputs[i]))
			continue
		}
		verb := "has"
		if in.Role == features.Key {
			verb = "="
		}
		for k, place := range s.point.Places[first:end] {
			key := in.Keys.Key(place - int32(low))
			add(place, s.point.Values[first+k], 0, fmt.Sprintf("%s %s %s", in.Name, verb, key))
		}
	}
	return heaviest(reasons, shownInputs, func(r models.Reason) float64 { return r.Weight })
}

// moved is the output if one coordinate of the point, whose overlaps are given, were changed.
func (s *scorer) moved(overlaps []float64, output int, place int32, from, to float64) float64 {
	unit, n := features.Vector{Places: []int32{place}, Values: []float32{1}}, s.Support.Len()
	copy(s.probe.row, overlaps)
	s.probe.addProducts(s.Kernel.productFactor()*(to-from), unit, 0)
	s.Kernel.apply(s.probe.row, squaredLength(s.point)-from*from+to*to)
	return s.output(output, s.probe.row[:n]) + (to-from)*s.linear(output, unit)
}

// rowReasons picks among the training rows that are most alike. Each counts for its multiplier times how much more
// alike it is than the average; the multipliers add up to zero, so over all rows these parts add up to the output.
func (m *Model) rowReasons(values []float64, output int) (reasons []models.Reason) {
	w, n := &m.witnesses, len(values)
	multipliers, mean := m.Coefficients, floats.Sum(values)/float64(n)
	if len(w.multipliers) > 0 {
		multipliers = w.multipliers
	}
	part := func(j int) float64 { return multipliers[output*n+j] * (values[j] - mean) }
	rows := make([]int, n)
	for j := range rows {
		rows[j] = j
	}
	alike := heaviest(rows, nearestRows, func(j int) float64 { return max(values[j]-mean, 0) })
	for _, j := range heaviest(alike, shownRows, part) {
		target := value.Float(w.targets[j])
		if m.Task == models.Classification {
			target = m.Target.Labels.Key(int32(w.targets[j]))
		}
		reasons = append(reasons, models.Reason{
			Kind: "row", Weight: part(j), Item: w.names[j],
			Text: fmt.Sprintf("like %s %s, whose %s is %s", w.column, w.names[j], m.Target.Name, target),
		})
	}
	return reasons
}

// heaviest returns the elements whose weights are furthest from zero, in that order, and none that has no weight.
func heaviest[T any](list []T, count int, weight func(T) float64) (kept []T) {
	var sizes []float64
	for _, element := range list {
		size := math.Abs(weight(element))
		if place := sort.Search(len(sizes), func(i int) bool { return sizes[i] < size }); place < count && size > 0 {
			sizes, kept = slices.Insert(sizes, place, size), slices.Insert(kept, place, element)
			sizes, kept = sizes[:min(count, len(sizes))], kept[:min(count, len(kept))]
		}
	}
	return kept
}
