package fm

import (
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fm/internal/design"
	"github.com/fmsql/fmsql/models/fm/internal/params"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// sideRegression predicts the embedding of a user or an item from its side features (Simm et al. 2017).
type sideRegression struct {
	scaling *features.Scaling
	// weights has an embedding for each scaled feature, and then one for the constant.
	weights *params.Head
}

// newSideRegression returns one without weights, and its features for some keys. It bands numeric inputs, as a
// preference does not follow age or year in a line.
func newSideRegression(problem *models.Problem, side *features.Side, keys []int32) (*sideRegression, *design.Matrix) {
	const fewestBands, mostBands, leastInBand = 4, 8, 10
	scaling, data := fitScaling(problem, side.Schema, side.Data), side.Data.Select(keys)
	for input, column := range data.Columns {
		if edges := numeric.BandEdges(column.Numbers, mostBands, leastInBand); len(edges) >= fewestBands-1 {
			scaling.AddBands(input, edges)
		}
	}
	return &sideRegression{scaling: scaling}, design.New(data, scaling, problem.Threads)
}

func (r *sideRegression) predict(cells []features.Cell) embedding {
	var row linalg.Vector
	r.scaling.Apply(cells, &row)
	bound(row.Values)
	row.Add(int32(r.scaling.Width), 1)
	predicted := embedding{linalg.Dot(row, r.weights.Linear), make([]float32, r.weights.Width())}
	simd.GatherSum(predicted.vector, r.weights.Vectors, row.Indices, row.Values)
	return predicted
}

func (r *sideRegression) code(c *codec.Coder, schema features.Schema, shape params.Shape) {
	if c.Reading() {
		r.scaling, r.weights = &features.Scaling{}, &params.Head{}
	}
	r.scaling.Code(c, schema)
	r.scaling.CodeBands(c, schema)
	r.weights.Code(c, r.scaling.Width+1)
	c.Require(r.weights.Shape == shape, "its side features do not match its factors")
}
