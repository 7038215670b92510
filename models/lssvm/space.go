package lssvm

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// MaxCoordinate bounds every coordinate, so that no input makes a score overflow.
const MaxCoordinate = 1e6

// Space maps a row to a point. Each value v of the scaled vector becomes
//
//	sign(v) · ln(1 + |v| / knee) · scale    where its feature has a knee above zero, and
//	v · scale                               elsewhere,
//
// held within a million of zero. So zero stays zero.
type Space struct {
	Scaling       *features.Scaling
	Knees, Scales []float32
	// plain is, in training, the space before its scales were learnt, or nil if they were not.
	plain *Space
}

// rescaled returns a copy in which the coordinates of some inputs are multiplied.
func (s *Space) rescaled(inputs []int, factor float64) *Space {
	rescaled := *s
	rescaled.Scales = slices.Clone(s.Scales)
	for _, input := range inputs {
		for feature, end := s.featureRange(input); feature < end; feature++ {
			rescaled.Scales[feature] *= float32(factor)
		}
	}
	return &rescaled
}

func (s *Space) scaleAll(factor float64) {
	for feature := range s.Scales {
		s.Scales[feature] *= float32(factor)
	}
}

// embed writes the point of an encoded row over dst.
func (s *Space) embed(cells []features.Cell, dst *linalg.Vector) {
	s.Scaling.Apply(cells, dst)
	kept := 0
	for k, feature := range dst.Indices {
		if s.Scales[feature] != 0 {
			dst.Indices[kept], dst.Values[kept] = feature, s.coordinate(feature, float64(dst.Values[k]))
			kept++
		}
	}
	dst.Indices, dst.Values = dst.Indices[:kept], dst.Values[:kept]
}

func (s *Space) coordinate(feature int32, v float64) float32 {
	v = numeric.SignedLog(v, float64(s.Knees[feature])) * float64(s.Scales[feature])
	if math.Abs(v) <= MaxCoordinate {
		return float32(v)
	}
	return float32(math.Copysign(MaxCoordinate, v))
}

// typical is the coordinate of a numeric input that is missing.
func (s *Space) typical(input int) float32 {
	var x linalg.Vector
	column := &s.Scaling.Columns[input]
	if column.Append(&features.Cell{Number: math.NaN()}, &x); len(x.Values) == 0 {
		return 0
	}
	return s.coordinate(column.Offset, float64(x.Values[0]))
}

// featureRange returns the range of features that an input takes.
func (s *Space) featureRange(input int) (low, high int) {
	column := &s.Scaling.Columns[input]
	return int(column.Offset), int(column.Offset) + column.Size
}

func (s *Space) code(c *codec.Coder, schema features.Schema) {
	if c.Reading() {
		s.Scaling = &features.Scaling{}
	}
	s.Scaling.Code(c, schema)
	codec.Numbers(c, "knees", &s.Knees)
	codec.Numbers(c, "stretches", &s.Scales)
	c.Require(len(s.Knees) == s.Scaling.Width && len(s.Scales) == s.Scaling.Width, "its scales do not match its features")
}

// newEmbedder returns a function for one goroutine, which returns the point of a row. That lasts until its next call.
func (s *Space) newEmbedder(data *features.Data) func(row int32) linalg.Vector {
	cells, point := make([]features.Cell, len(data.Columns)), linalg.Vector{}
	return func(row int32) linalg.Vector {
		data.Row(int(row), cells)
		s.embed(cells, &point)
		return point
	}
}

// points embeds some training rows.
func (t *trainer) points(space *Space, rows []int32) *linalg.Sparse {
	return linalg.NewSparse(t.Threads, len(rows), func() func(int) linalg.Vector {
		embed := space.newEmbedder(t.Data)
		return func(i int) linalg.Vector { return embed(rows[i]) }
	})
}
