package sqlext

import (
	"errors"
	"strings"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/sqlext/internal/store"
)

// The failures that an app may want to tell apart, with errors.Is.
var (
	// ErrNoModel means that no model has the name.
	ErrNoModel = store.ErrNoModel
	// ErrUnsupported means that the function does not apply to that kind of model.
	ErrUnsupported = models.ErrUnsupported
	// ErrDamaged means that a stored or imported model is truncated, altered or inconsistent.
	ErrDamaged = codec.ErrDamaged
	// ErrNewer means that a later version of fmsql stored the model.
	ErrNewer = codec.ErrNewer
	// ErrBusy means that another connection held a lock for longer than the busy timeout.
	ErrBusy = errors.New("database is locked")
)

// Classify returns an error that errors.Is matches with the one of this package that err reports, and otherwise err.
// A pool from Open does this itself; it is for connections that an app opens after Register.
func Classify(err error) error {
	if err == nil {
		return nil
	}
	// SQLite carries only a message across, in which each cause stands between colons.
	for part := range strings.SplitSeq(err.Error(), ": ") {
		for _, kind := range [...]error{ErrNoModel, ErrUnsupported, ErrDamaged, ErrNewer, ErrBusy} {
			if part == kind.Error() {
				return &classified{err, kind}
			}
		}
	}
	return err
}

type classified struct {
	error
	kind error
}

func (c *classified) Unwrap() []error { return []error{c.error, c.kind} }
