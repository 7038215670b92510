//go:build !fmsql_loadable

package sqlext

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/jmoiron/sqlx"
	"github.com/mattn/go-sqlite3"
)

// Register adds the functions to every connection that github.com/mattn/go-sqlite3 opens from now on, in the whole
// process and under any driver name. Connections that are already open do not get them. Calling it again is harmless.
func Register() error { return bridge.Install() }

// Open opens a database, and returns a pool in which every connection has the functions. It calls [Register], and so
// acts on the whole process too.
//
// name is a file, with any of the driver's or SQLite's parameters after a "?". With ":memory:", all the pool's
// connections share one database of their own, which lasts until the pool is closed. Errors from the pool work with
// errors.Is.
func Open(name string) (*sqlx.DB, error) { return OpenDriver(&sqlite3.SQLiteDriver{}, name) }

// OpenDriver is [Open] with an app's own driver, whose ConnectHook and Extensions apply to each connection.
func OpenDriver(own *sqlite3.SQLiteDriver, name string) (*sqlx.DB, error) {
	if err := Register(); err != nil {
		return nil, err
	}
	c := &connector{driver: own, name: name}
	switch file, parameters, _ := strings.Cut(name, "?"); {
	case file == "" || file == ":memory:" || file == "file::memory:":
		uri, err := bridge.SharedMemory()
		if c.name = uri + "&" + parameters; err == nil {
			c.held, err = own.Open(c.name)
		}
		if err != nil {
			return nil, fmt.Errorf("open %q: %w", name, err)
		}
	case parameters != "" && !strings.HasPrefix(file, "file:"):
		// The driver passes SQLite's own parameters, such as mode=ro, on only in a URI.
		c.name = "file:" + url.PathEscape(file) + "?" + parameters
	}
	db := sqlx.NewDb(sql.OpenDB(c), "sqlite3")
	if err := db.Ping(); err != nil {
		return nil, errors.Join(fmt.Errorf("open %q: %w", name, err), db.Close())
	}
	return db, nil
}

type connector struct {
	driver *sqlite3.SQLiteDriver
	name   string
	// held keeps a database in memory alive while the pool has no connection open.
	held driver.Conn
}

func (c *connector) Driver() driver.Driver { return c.driver }

func (c *connector) Connect(context.Context) (driver.Conn, error) {
	conn, err := c.driver.Open(c.name)
	if err != nil {
		return nil, Classify(err)
	}
	return &Conn{conn.(*sqlite3.SQLiteConn)}, nil
}

func (c *connector) Close() error {
	if c.held == nil {
		return nil
	}
	return c.held.Close()
}
