package store

import (
	"errors"
	"fmt"
	"strings"

	"github.com/fmsql/fmsql/internal/sqltext"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

// ErrNoModel marks a name that no model has.
var ErrNoModel = errors.New("no such model")

// The store's SQL names its tables as @models, @chunks, @versions and @updates, and may use these pieces.
const (
	// Naming the index makes SQLite refuse a view or a virtual table that stands in for the real table.
	catalogue = "@models AS m INDEXED BY sqlite_autoindex_fmsql_models_1"
	chunks    = "@chunks INDEXED BY sqlite_autoindex_fmsql_chunks_1"
	// liveID is the id of the live version of the model m.
	liveID = "(SELECT id FROM @versions WHERE name = m.name AND digest = m.digest ORDER BY turn DESC LIMIT 1)"
	// lastUpdate joins the last pending update of the version v, as u.
	lastUpdate = " LEFT JOIN @updates AS u ON u.id = " +
		"(SELECT max(id) FROM @updates WHERE id BETWEEN v.id << 32 AND (v.id << 32) + 4294967295)"
	// beforeVersions stands in for the tables that a store lacks until its first write by this version.
	beforeVersions = `WITH versions AS (SELECT 0 AS id, 1 AS turn, 1 AS version, 1 AS keep, rows AS trained_rows,
  NULL AS updated_at, NULL AS newest_event, * FROM ` + catalogue + `),
updates(id, token, updated_at, newest_event, rows, skipped, users, items) AS (SELECT -1, 0, 0, 0, 0, 0, 0, 0) `
)

func inSchema(schema, sql string) string {
	return strings.ReplaceAll(sql, "@", sqltext.Identifier(schema)+".fmsql_")
}

// query hands the rows of a query of one database's store to each. There are none if nothing was ever stored there.
func query(conn *bridge.Conn, schema, sql string, each func(row []value.Value) error, args ...value.Value) error {
	started := false
	err := conn.QueryKept(inSchema(schema, sql), args, func(row []value.Value) error {
		started = true
		return each(row)
	})
	if started || !bridge.HasCode(err, bridge.Failed) || strings.HasPrefix(err.Error(), "not authorized") {
		return err
	}
	lacks := func(table string) bool {
		return strings.HasPrefix(err.Error(), "no such table") && strings.HasSuffix(err.Error(), table)
	}
	if lacks("fmsql_versions") {
		sql = strings.NewReplacer("@versions", "versions", "@updates", "updates").Replace(sql)
		return query(conn, schema, beforeVersions+sql, each, args...)
	}
	if _, newer := schemaVersion(conn, schema); errors.Is(newer, codec.ErrNewer) {
		return newer
	} else if lacks("fmsql_models") {
		return nil
	}
	return fmt.Errorf("%w: the tables fmsql_* of %q are not as fmsql made them: %w", codec.ErrDamaged, schema, err)
}

// Version is one version of a model, as a connection sees it at one moment.
type Version struct {
	Name
	History
	id, number int64
	digest     string
	bytes      int64
	// records counts its pending updates, and token is that of the last.
	records int
	token   int64
}

// History is what the store knows of a model's past, and its bytes do not. Times are Unix seconds.
type History struct{ TrainedAt, TrainedRows int64 }

// Continues reports whether this is an earlier snapshot's version, with the same bytes, and perhaps more updates.
func (v Version) Continues(earlier Version) bool {
	return v.id == earlier.id && v.digest == earlier.digest
}

const versionColumns = "v.name, v.id, v.version, v.digest, u.id, u.token, v.trained_rows"

// readVersion reads versionColumns, and then the bytes and the time of training.
func readVersion(schema string, row []value.Value) Version {
	return Version{
		Name: Name{schema, row[0].Clone().Text()}, id: row[1].Int(), number: row[2].Int(), digest: row[3].Clone().Text(),
		records: int(uint32(row[4].Int())), token: row[5].Int(),
		History: History{TrainedRows: row[6].Int(), TrainedAt: row[8].Int()}, bytes: row[7].Int(),
	}
}

// find calls use with a model's live version while the query for it is still open, so that all that use reads is of
// one moment.
func find(conn *bridge.Conn, name Name, use func(Version) error) (found bool, err error) {
	if found, err = findIn(conn, name.InMain(), use); found || err != nil || name.Schema != "" {
		return found, err
	}
	schemas, err := conn.Schemas()
	for i := 1; i < len(schemas) && !found && err == nil; i++ {
		found, err = findIn(conn, Name{schemas[i], name.Model}, use)
	}
	return found, err
}

func findIn(conn *bridge.Conn, name Name, use func(Version) error) (found bool, err error) {
	const sql = "SELECT m.name, v.id, v.version, m.digest, u.id, u.token, v.trained_rows, m.bytes, m.trained_at FROM " +
		catalogue + " LEFT JOIN @versions AS v ON v.id = " + liveID + " AND v.name = m.name" + lastUpdate +
		" WHERE m.name = +?" // without the plus, SQLite compiles the join anew for each name that is bound
	err = query(conn, name.Schema, sql, func(row []value.Value) error {
		found = true
		return use(readVersion(name.Schema, row))
	}, value.String(name.Model))
	return found, err
}

// Locate returns a model's live version, without opening it.
func Locate(conn *bridge.Conn, name Name) (live Version, err error) {
	found, err := find(conn, name, func(v Version) error {
		live = v
		return nil
	})
	if err == nil && !found {
		err = noModel(conn, name)
	}
	return live, err
}

// Load opens the version of a model that is live for the connection now.
func Load(conn *bridge.Conn, name Name) (*Snapshot, error) { return Reload(conn, name, nil) }

// Reload is Load that returns an earlier snapshot, if that is still the live one.
func Reload(conn *bridge.Conn, name Name, earlier *Snapshot) (opened *Snapshot, err error) {
	found, err := find(conn, name, func(v Version) (err error) {
		if opened = earlier; earlier == nil || earlier.Version != v || earlier.key != keyOf(conn, v) {
			opened, err = open(conn, v)
		}
		return err
	})
	if err == nil && !found {
		err = noModel(conn, name)
	}
	return opened, err
}

func open(conn *bridge.Conn, v Version) (s *Snapshot, err error) {
	s = &Snapshot{Version: v, key: keyOf(conn, v)}
	s.Loaded, err = shared.get(conn, s.key, v.Model, func() (*Loaded, error) {
		stored, err := readChunks(conn, v)
		if err != nil {
			return nil, err
		}
		return decode(stored)
	})
	if err == nil && v.records > 0 {
		s.Pending, err = s.readUpdates(conn)
	}
	if err != nil {
		return nil, fmt.Errorf("open model %q: %w", v.Name, err)
	}
	return s, nil
}
