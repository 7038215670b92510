package design

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/features"
)

// WithCompany describes each key of one of two paired groups by the company that it keeps: the items that a user
// rated, or the users who rated an item. That set, and the logarithm of its size, become two more inputs of a
// copy of a matrix that has a row for each key.
func (m *Matrix) WithCompany(own, other *Group) *Matrix {
	keys := len(own.Places)
	sizes := &Group{Starts: []int32{0, int32(keys)}, Rows: make([]int32, keys), Values: make([]float32, keys)}
	rowOf, shares, mean := make([]int32, own.Places[keys-1]+1), make([]float32, keys), 0.0
	for i := range keys {
		mean += math.Log(float64(own.Count(i))) / float64(keys)
	}
	for i, place := range own.Places {
		count := float64(own.Count(i))
		sizes.Rows[i], sizes.Values[i] = int32(i), float32(math.Log(count)-mean)
		rowOf[place], shares[i] = int32(i), float32(1/math.Sqrt(count))
	}
	members := features.Gather(rowOf, other.Partners, 0)
	m = &Matrix{Rows: m.Rows, Features: m.Features, Groups: slices.Clone(m.Groups)}
	m.addInput(sizes)
	m.addInput(&Group{Starts: other.Starts, Rows: members, Values: features.Gather(shares, members, 0)})
	return m
}

func (m *Matrix) addInput(g *Group) {
	if len(m.Groups) > 0 {
		g.Input = m.Groups[len(m.Groups)-1].Input + 1
	}
	for range len(g.Starts) - 1 {
		g.Places = append(g.Places, int32(m.Features))
		m.Features++
	}
	m.Groups = append(m.Groups, g)
}
