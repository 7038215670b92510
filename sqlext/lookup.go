package sqlext

import (
	"context"
	"fmt"
	"strings"
	"weak"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/recommend"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/sqlext/internal/store"
	"github.com/fmsql/fmsql/sqlext/internal/titles"
	"github.com/fmsql/fmsql/value"
)

// connection is what the functions keep for each connection.
type connection struct {
	// writes counts changes to models, after which a running statement looks them up again.
	writes int
	// sources counts the sources that are being stepped, from which nothing may write.
	sources int
	// opened are the models that were looked up, by name. They serve the next statement, or a trigger's next firing.
	opened map[string]weak.Pointer[openModel]
}

const mostOpened = 64

// statement is the models that one statement has looked up, so that it sees one version of each.
type statement struct {
	connection *connection
	writes     int
	last       *openModel
	others     map[string]*openModel // all of them, once there are two
}

// openModel is a model, with one connection's means of scoring it.
type openModel struct {
	models.Model
	name     string          // as it was given
	snapshot *store.Snapshot // held, so that the cache can hand the same copy to others
	// pending are the updates that Model lacks.
	pending     recommend.Pending
	description *models.Description
	scorer      models.Scorer
	row         []value.Value
	result      models.Result
	titles      models.Namer
	intervals   *models.IntervalScorer
	text        []byte // of the last JSON result
}

// lookUp returns the model that the statement knows by a name.
func lookUp(call *bridge.Call, name value.Value) (m *openModel, err error) {
	s := bridge.Memo[statement](call)
	if s.connection == nil || s.writes != s.connection.writes {
		conn := bridge.Local[connection](call.Conn)
		*s = statement{connection: conn, writes: conn.writes}
	}
	if s.last != nil && s.last.name == name.Text() {
		return s.last, nil
	}
	if m = s.others[name.Text()]; m == nil {
		if m, err = s.connection.open(call.Conn, name); err != nil {
			return nil, err
		}
		if s.last != nil {
			if s.others == nil {
				s.others = map[string]*openModel{s.last.name: s.last}
			}
			s.others[m.name] = m
		}
	}
	s.last = m
	return m, nil
}

// open reads which version of a model is live.
func (c *connection) open(conn *bridge.Conn, name value.Value) (*openModel, error) {
	parsed, err := store.ParseName(conn, name)
	if err != nil {
		return nil, err
	}
	var earlier *store.Snapshot
	m := c.opened[name.Text()].Value()
	if m != nil {
		earlier = m.snapshot
	}
	snapshot, err := store.Reload(conn, parsed, earlier)
	if err != nil {
		return nil, err
	} else if snapshot == earlier {
		m.titles = nil // the tables may have changed
		return m, nil
	}
	m = &openModel{name: strings.Clone(name.Text()), snapshot: snapshot}
	if m.Model, m.pending, err = snapshot.Serving(); err != nil {
		return nil, m.wrap(err)
	}
	m.description = m.Describe()
	m.row = make([]value.Value, len(m.description.Inputs.Arguments()))
	if c.opened == nil || len(c.opened) == mostOpened {
		c.opened = map[string]weak.Pointer[openModel]{}
	}
	c.opened[m.name] = weak.Make(m)
	return m, nil
}

// inputs gives one value for each of the model's inputs, from arguments by position or one object by name.
func (m *openModel) inputs(args []value.Value) ([]value.Value, error) {
	inputs, err := m.description.Arrange(args, m.row)
	return inputs, m.wrap(err)
}

// NewScorer returns one that counts the pending updates.
func (m *openModel) NewScorer() models.Scorer { return m.pending.Scorer(m.Model) }

// whole returns the model with every update applied, for a function that reads all of it.
func (m *openModel) whole(conn *bridge.Conn) (models.Model, error) {
	if m.pending.Len() == 0 {
		return m.Model, nil
	}
	return inBackground(conn, m.name, func(ctx context.Context, _ models.Progress) (models.Model, error) {
		return m.snapshot.Whole(ctx)
	})
}

// ownScorer is made when it is first needed.
func (m *openModel) ownScorer() models.Scorer {
	if m.scorer == nil {
		m.scorer = m.NewScorer()
	}
	return m.scorer
}

// namer names the model's items by their titles.
func (m *openModel) namer(conn *bridge.Conn) models.Namer {
	if m.titles == nil {
		m.titles = titles.Namer(conn, m.description)
	}
	return m.titles
}

// wrap names the model in an error, if there is one.
func (m *openModel) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("model %q: %w", m.name, err)
}
