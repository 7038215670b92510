package sqlext

import (
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/topk"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

// rankedRows walks a list for the functions whose columns begin with rank, key and score.
type rankedRows struct {
	list  *models.List
	keys  *features.Dictionary
	limit int
	place int
	// In a look-up, wanted is the one key to give, or Unknown once it was given.
	isLookup bool
	wanted   int32
}

func (r *rankedRows) start(list *models.List, keys *features.Dictionary, k value.Value, request *bridge.Request) error {
	limit, err := countArgument("k", k)
	*r = rankedRows{list: list, keys: keys, limit: limit, isLookup: request.IsLookup}
	if r.isLookup {
		r.wanted = keys.Find(request.Key)
	} else if k.Kind != value.Null && limit <= keys.Len() {
		list.Top(limit)
	}
	return err
}

// next fills the first three cells of row.
func (r *rankedRows) next(row []value.Value) (entry topk.Entry, found bool) {
	switch {
	case r.isLookup && r.wanted != features.Unknown:
		entry, r.place, found = r.list.Find(r.wanted)
		r.wanted, found = features.Unknown, found && r.place < r.limit
	case !r.isLookup && r.place < r.limit:
		entry, found = r.list.At(r.place)
	}
	if found {
		r.place++
		row[0], row[1], row[2] = value.Int(int64(r.place)), r.keys.Key(entry.Item), value.Float(float64(entry.Score))
	}
	return entry, found
}

func (r *rankedRows) Close() {}
