package store

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/recommend"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

const (
	// A model is folded once it has a pending row for each bytesPerPendingRow of its own. So a row costs about that much
	// to write, and reading the pending rows takes about as long as reading the model.
	bytesPerPendingRow, fewestToFold = 1024, 64
	// smallModel is a size up to which applying every pending row takes a reader about a millisecond.
	smallModel = 256 << 10
)

// Snapshot is an opened version, with the updates that are pending on it.
type Snapshot struct {
	Version
	*Loaded
	// Pending is the zero value if there are none.
	Pending recommend.Pending
	key     cacheKey
}

// Serving returns the model to answer with, and the rows that it lacks, which count only for their own users.
func (s *Snapshot) Serving() (models.Model, recommend.Pending, error) {
	if s.records == 0 {
		return s.Base, s.Pending, nil
	}
	return s.Pending.Serving(len(s.Stored) <= smallModel)
}

// Whole returns the model with all its updates applied. That costs as much as the model is large.
func (s *Snapshot) Whole(ctx context.Context) (models.Model, error) {
	if s.records == 0 {
		return s.Base, nil
	}
	return s.Pending.Applied(ctx)
}

// FoldsAfter is how many pending rows are worth storing the model again.
func (s *Snapshot) FoldsAfter() int { return max(fewestToFold, len(s.Stored)/bytesPerPendingRow) }

// updateLog is the records of one version that the process has read. It only grows, so it serves every snapshot whose
// last record it has.
type updateLog struct {
	mutex   sync.Mutex
	backlog *recommend.Backlog
	records []record
}

type record struct {
	token   int64
	pending recommend.Pending // up to this one
}

// log returns the cached records of a version. It starts them anew if they are the stale ones.
func (l *Loaded) log(id int64, stale *updateLog) *updateLog {
	if stale != nil {
		l.logs.CompareAndDelete(id, stale)
	}
	log, found := l.logs.Load(id)
	if !found {
		log, _ = l.logs.LoadOrStore(id, &updateLog{backlog: recommend.NewBacklog(l.Base)})
	}
	return log.(*updateLog)
}

func (l *updateLog) known() []record {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.records
}

// add takes the record with a number, from 1. It reports false if the log has another there, which was rolled back.
func (l *updateLog) add(number int, token int64, data string) (fits bool, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if number <= len(l.records) {
		return l.records[number-1].token == token, nil
	}
	if number > len(l.records)+1 {
		return false, fmt.Errorf("%w: its update %d is missing", codec.ErrDamaged, len(l.records)+1)
	}
	pending, err := l.backlog.Append(data)
	if err != nil {
		return false, fmt.Errorf("%w: its update %d: %w", codec.ErrDamaged, number, err)
	}
	l.records = append(l.records, record{token, pending})
	return true, nil
}

// extend adds a record that was just written after a version's last, which spares the next statement the read.
func (l *updateLog) extend(v *Version, token int64, data string) {
	if known := l.known(); len(known) == v.records && (v.records == 0 || known[v.records-1].token == v.token) {
		_, _ = l.add(v.records+1, token, data) // a reader reports what is wrong
	}
}

// readUpdates reads only the records that the process has not yet seen.
func (s *Snapshot) readUpdates(conn *bridge.Conn) (recommend.Pending, error) {
	if _, err := models.AsRecommender(s.Base); err != nil {
		return recommend.Pending{}, fmt.Errorf("%w: it has updates, and is no recommender", codec.ErrDamaged)
	}
	for log := s.log(s.id, nil); ; log = s.log(s.id, log) {
		known, fits := log.known(), true
		if len(known) < s.records {
			// The last known record is read again, to see that it still stands.
			err := query(conn, s.Schema, "SELECT id, token, data FROM @updates WHERE id BETWEEN ? AND ? ORDER BY id",
				func(row []value.Value) (err error) {
					if fits {
						fits, err = log.add(int(uint32(row[0].Int())), row[1].Int(), row[2].Text())
					}
					return err
				}, value.Int(s.recordID(max(len(known), 1))), value.Int(s.recordID(s.records)))
			if known = log.known(); err != nil {
				return recommend.Pending{}, err
			} else if fits && len(known) < s.records {
				return recommend.Pending{}, fmt.Errorf("%w: its last update is missing", codec.ErrDamaged)
			}
		}
		if fits && known[s.records-1].token == s.token {
			return known[s.records-1].pending, nil
		}
	}
}

func (v *Version) recordID(number int) int64 { return v.id<<32 + int64(number) }

// Append adds a record to a snapshot's version, in one statement that takes the lock and commits by itself.
// It reports false, and does nothing, if the model has changed since.
func (s *Snapshot) Append(conn *bridge.Conn, batch *recommend.Batch) (added bool, err error) {
	const sql = "INSERT OR IGNORE INTO @updates SELECT ?1, ?2, ?3, " +
		"max(?4, coalesce((SELECT newest_event FROM @updates WHERE id = ?1 - 1), ?4)), ?5, ?6, ?7, ?8, ?9 FROM " + catalogue +
		" WHERE m.name = +?10 AND m.digest = +?11 AND " + liveID + " = ?1 >> 32"
	if s.id == 0 { // the store is yet to be migrated
		return false, nil
	}
	defer conn.KeepLastRowid()()
	before, token, c := conn.TotalChanges(), rand.Int64(), s.CountsWith(batch)
	err = conn.QueryKept(inSchema(s.Schema, sql), []value.Value{
		value.Int(s.recordID(s.records + 1)), value.Int(token), value.Int(time.Now().Unix()), batch.Newest,
		value.Int(c.Rows), value.Int(c.Skipped), value.Int(c.Users), value.Int(c.Items), value.String(batch.Record),
		value.String(s.Model), value.String(s.digest),
	}, nil)
	if err != nil || conn.TotalChanges() == before {
		return false, explainBusy(err)
	}
	s.log(s.id, nil).extend(&s.Version, token, batch.Record)
	return true, nil
}

// CountsWith are the model's with its pending rows and a batch.
func (s *Snapshot) CountsWith(batch *recommend.Batch) Counts {
	d, p := s.Base.Describe(), s.Pending.Counts
	return Counts{
		int64(d.Rows + p.Rows + batch.Rows), int64(d.Skipped + p.Skipped + batch.Skipped),
		int64(d.Catalog.Users.Len() + p.NewUsers + batch.NewUsers), int64(d.Catalog.Items.Len() + p.NewItems + batch.NewItems),
	}
}
