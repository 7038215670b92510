package tree

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/value"
)

// Feeder gives a tree's rules their inputs from encoded rows.
type Feeder []feed

type feed struct {
	input, cell int
	isKey       bool
	member      int32
}

// NewFeeder prepares for rows of the schema that the tree was grown on.
func NewFeeder(t *Tree, schema features.Schema) (feeder Feeder) {
	for i, in := range t.Inputs {
		switch {
		case in.Member != nil:
			key := schema[in.Member.Argument].Keys.Find(value.String(in.Member.Key))
			feeder = append(feeder, feed{input: i, cell: in.Member.Argument, member: key})
		case len(in.Terms) > 0:
			feeder = append(feeder, feed{i, i, schema[i].Role == features.Key, features.Unknown})
		}
	}
	return feeder
}

// Feed sets a run's inputs. An unseen key is missing.
func (f Feeder) Feed(cells []features.Cell, run *engine.Run) {
	for _, feed := range f {
		switch cell := &cells[feed.cell]; {
		case feed.member != features.Unknown:
			run.Set(feed.input, 0)
			if i, found := slices.BinarySearch(cell.Terms, feed.member); found {
				run.Set(feed.input, float64(cell.Weights[i]))
			}
		case !feed.isKey:
			run.Set(feed.input, cell.Number)
		case cell.Key == features.Unknown:
			run.Set(feed.input, math.NaN())
		default:
			run.SetTerm(feed.input, int(cell.Key))
		}
	}
}
