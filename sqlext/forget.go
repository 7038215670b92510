package sqlext

import (
	"context"
	"errors"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/sqlext/internal/store"
	"github.com/fmsql/fmsql/value"
)

var _ = scalar(Function{
	Signature: "ml_forget(name, column, key)",
	Text: "Erases a user, an item, another key or a training row's id from every version of a model, and returns " +
		"how many versions had it. Its history, side features, pending updates and own parameters go, and no byte of it " +
		"stays in the pages that are freed. [Running a model in production](production.md#erasing) says what remains.",
	Example: "SELECT ml_import('private', ml_export('taste', 'fmsql')) ->> 'users' AS users;\n" +
		"SELECT ml_forget('private', 'user_id', 2) AS versions;",
}, bridge.Direct, func(call *bridge.Call, args []value.Value) (value.Value, error) {
	column, err := textArgument("the column", args[1])
	if err != nil {
		return value.Value{}, err
	}
	if args[2].IsMissing() {
		return value.Value{}, errors.New("the key is NULL or empty")
	}
	f := &forgetting{conn: call.Conn, column: column, key: args[2].Clone(), role: -1}
	err = change(call.Conn, args[0], f.run)
	return value.Int(f.versions), err
})

type forgetting struct {
	conn   *bridge.Conn
	column string
	key    value.Value
	// role is the user or the item input, if the column is that in any version: another may have called it otherwise.
	role     int
	versions int64
}

func (f *forgetting) run(w *store.Writer, model string) error {
	if err := w.RequireErasure(); err != nil {
		return err
	}
	var failures []error
	err := w.EachVersion(model, func(s *store.Snapshot) error {
		input, err := s.Base.Describe().InputWithKeys(f.column)
		if failures = append(failures, err); err == nil && s.Base.Describe().Catalog != nil && input < models.FirstContextInput {
			f.role = input
		}
		return nil
	})
	if err != nil {
		return err
	} else if !slices.Contains(failures, nil) {
		return failures[len(failures)-1]
	}
	if err := w.EachVersion(model, func(s *store.Snapshot) error { return f.inVersion(w, s) }); err != nil {
		return err
	}
	return w.SweepUpdates()
}

func (f *forgetting) inVersion(w *store.Writer, s *store.Snapshot) error {
	input, err := s.Base.Describe().InputWithKeys(f.column)
	if err != nil && s.Base.Describe().Catalog != nil && f.role >= 0 {
		input = f.role
	} else if err != nil {
		return nil //nolint:nilerr // this version never read the column
	}
	var found bool
	encoded, err := inBackground(f.conn, s.String(), func(ctx context.Context, _ models.Progress) (*store.Encoded, error) {
		model, err := s.Whole(ctx)
		if err != nil {
			return nil, err
		}
		without, err := models.Forget(model, input, f.key)
		if found = without != nil; found {
			model = without
		}
		// Pending rows are folded in either case, as they may hold a key that the model passes over.
		if err != nil || model == s.Base {
			return nil, err
		}
		return store.Encode(model)
	})
	if err != nil || encoded == nil {
		return err
	}
	summary, err := store.Summarize(encoded.Base.Describe().Summary(s.String(), 0))
	if err != nil {
		return err
	}
	f.versions += value.Bool(found).Int()
	return w.Rewrite(s, encoded, summary, false)
}
