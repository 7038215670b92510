package sqlext

import (
	"sync"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/topk"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

// lists are reused, since a server runs one statement for each visitor and a list has a score for every item.
var lists = sync.Pool{New: func() any { return &models.List{} }}

func newRankedRows() rankedRows { return rankedRows{list: lists.Get().(*models.List)} }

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

func (r *rankedRows) start(keys *features.Dictionary, k value.Value, request *bridge.Request) error {
	limit, err := countArgument("k", k)
	*r = rankedRows{list: r.list, keys: keys, limit: limit, isLookup: request.IsLookup}
	if r.isLookup {
		r.wanted = keys.Find(request.Key)
	} else if k.Kind != value.Null && limit <= keys.Len() {
		r.list.Top(limit)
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

func (r *rankedRows) Close() {
	r.list.Clear()
	lists.Put(r.list)
}
