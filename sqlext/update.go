package sqlext

import (
	"context"
	"fmt"
	"time"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/recommend"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/sqlext/internal/store"
	"github.com/fmsql/fmsql/value"
)

var _ = scalar(Function{
	Signature: "ml_update(name, source [, options])",
	Text: "Adds new ratings, users and items to a recommender without retraining it, and returns its summary. " +
		"The source has the user, item and target columns under the names that they had in training. It may be a JSON " +
		"array of rows, which is the fastest way to add one. The user's very next list reflects them, in any process. " +
		"A second rating of an item is averaged with the one that the model has; interactions add up. A rating is " +
		"judged in its context, if the source has those columns. Updates from several connections all take effect. " +
		"The options `users` and `items` name sources of side features for new keys, and `source` may then be NULL. " +
		"See [Running a model in production](production.md).",
	Example: `SELECT ml_update('taste', '[{"user_id":9001, "movie_id":1, "rating":5}]') -> 'update' AS added;`,
}, bridge.Direct, func(call *bridge.Call, args []value.Value) (value.Value, error) {
	u := &update{conn: call.Conn, start: time.Now()}
	err := u.read(args)
	if err == nil {
		err = u.run()
	}
	return value.String(u.summary), err
})

// update is one call of ml_update. A few rows are appended to the store as a record; many are folded into the model.
type update struct {
	conn  *bridge.Conn
	start time.Time
	// model is the snapshot that the work so far was done on.
	model        *store.Snapshot
	rows         *features.Table // nil without a source
	users, items *features.Table
	summary      string
}

func (u *update) read(args []value.Value) error {
	name, err := nameToWrite(u.conn, args[0])
	if err != nil {
		return err
	}
	if u.model, err = store.Load(u.conn, name); err != nil {
		return err
	}
	if _, err := models.AsRecommender(u.model.Base); err != nil {
		return u.wrap(err)
	}
	users, items, err := recommend.ParseUpdateOptions(optionsArgument(args, 2))
	if err == nil {
		u.users, err = readSide(u.conn, "users", users, name.String())
	}
	if err == nil {
		u.items, err = readSide(u.conn, "items", items, name.String())
	}
	if err == nil && args[1].Kind != value.Null {
		u.rows, err = readRows(u.conn, args[1], name.String(), recommend.Columns(u.model.Base.Describe()))
	}
	return err
}

func (u *update) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("model %q: %w", u.model.Name, err)
}

func (u *update) isSmall() bool {
	return u.rows != nil && u.users == nil && u.items == nil && u.rows.Rows < u.model.FoldsAfter()
}

// run works without the write lock. If the model has changed by the time that it writes, it works again, under the lock.
func (u *update) run() error {
	bridge.Local[connection](u.conn).writes++
	if !u.isSmall() {
		return u.foldNow()
	}
	added, err := u.append()
	if err == nil && !added {
		err = write(u.conn, u.model.Schema, func(*store.Writer) (err error) {
			if u.model, err = store.Load(u.conn, u.model.Name); err != nil {
				return err
			}
			if added, err = u.append(); err == nil && !added {
				err = u.wrap(fmt.Errorf("%w: fmsql_updates refuses rows", ErrDamaged))
			}
			return err
		})
	}
	if before, every := u.model.Pending.Len(), u.model.FoldsAfter(); err == nil && before/every < (before+u.rows.Rows)/every {
		return u.foldPending()
	}
	return err
}

// append reports false if the model is no longer the snapshot.
func (u *update) append() (bool, error) {
	batch, err := u.model.Pending.NewBatch(u.model.Base, u.rows)
	if err != nil {
		return false, u.wrap(err)
	}
	if u.summary, err = u.model.UpdateSummary(batch, time.Since(u.start)); err != nil || batch.Rows == 0 {
		return true, err
	}
	return u.model.Append(u.conn, batch)
}

// foldPending stores the model with its pending rows applied. The caller's rows are already safe, so a failure only puts
// that off, unless it has cost the user their transaction.
func (u *update) foldPending() (err error) {
	wasInTransaction := u.conn.InTransaction()
	if u.model, err = store.Load(u.conn, u.model.Name); err == nil {
		rest := &update{conn: u.conn, start: u.start, model: u.model}
		err = rest.foldNow()
	}
	if wasInTransaction && !u.conn.InTransaction() {
		return err
	}
	return nil
}

// foldNow stores the model with its pending rows, and the update's own, applied.
func (u *update) foldNow() error {
	encoded, err := u.applyAll()
	if err != nil || encoded == nil {
		return err
	}
	isUpdate := u.rows != nil || u.users != nil || u.items != nil
	return write(u.conn, u.model.Schema, func(w *store.Writer) error {
		live, err := store.Locate(u.conn, u.model.Name)
		if err != nil {
			return err
		}
		// Updates that came meanwhile can stay pending on a mere fold.
		if isUpdate && live != u.model.Version || !live.Continues(u.model.Version) {
			if u.model, err = store.Load(u.conn, u.model.Name); err != nil {
				return err
			}
			if encoded, err = u.applyAll(); err != nil || encoded == nil {
				return err
			}
		}
		return w.Rewrite(u.model, encoded, u.summary, isUpdate)
	})
}

// applyAll returns nil if the model stays as it is stored.
func (u *update) applyAll() (*store.Encoded, error) {
	work := *u // which an interrupt leaves running
	encoded, err := inBackground(u.conn, u.model.String(), func(ctx context.Context, _ models.Progress) (*store.Encoded, error) {
		model, err := work.model.Whole(ctx)
		if err != nil {
			return nil, err
		}
		model, updated, err := recommend.UpdateWith(ctx, model, work.rows, [2]*features.Table{work.users, work.items})
		if err != nil {
			return nil, err
		}
		summary := model.Describe().Summary(work.model.String(), time.Since(work.start))
		summary.Update = &updated
		if work.summary, err = store.Summarize(summary); err != nil || model == work.model.Base {
			return nil, err
		}
		return store.Encode(model)
	})
	if err == nil {
		u.summary = work.summary
	}
	return encoded, u.wrap(err)
}
