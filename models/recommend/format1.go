package recommend

import (
	"math"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/recommend/ials"
	"github.com/fmsql/fmsql/models/recommend/part"
	"github.com/fmsql/fmsql/models/recommend/trends"
)

// readFormat1 reads a model that scored implicit ALS plus a share of popularity, times what the context made of it.
func (m *Model) readFormat1(c *codec.Coder) {
	als := new(ials.Model)
	als.Code(c, m.Description)
	var shares []float32
	var shareWeight, power float64
	part.CodeNumbers(c, "shares", &shares, m.Catalog.Items.Len())
	part.CodeWeight(c, "chart_weight", &shareWeight)
	m.codeContext(c)
	if part.CodeWeight(c, "context_weight", &power); !c.OK() {
		return
	}
	m.add(alsPart, als)
	m.add(trendsPart, trends.Fit(m.Catalog))
	m.multiplies = true
	for s := range situations {
		weights := make([]part.Weights, m.contextSignal()+1)
		weights[0][0], weights[m.parts[1].first][0], weights[m.contextSignal()][0] = 1, float32(shareWeight), float32(power)
		if inputs := len(m.Inputs) - models.FirstContextInput; s == guest && inputs > 0 {
			weights[m.contextSignal()][0] = float32(max(power, 1/float64(inputs)))
		}
		m.blends[s] = &blend{unseen: weights}
	}
}

// FurthestLift keeps a multiplied score finite.
const FurthestLift = 20

// multiplied moves a score up by a positive lift, and down by a negative one.
func multiplied(score, lift float32) float32 {
	if score < 0 {
		lift = -lift
	}
	return score * float32(math.Exp(float64(min(max(lift, -FurthestLift), FurthestLift))))
}
