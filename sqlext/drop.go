package sqlext

import (
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/sqlext/internal/store"
	"github.com/fmsql/fmsql/value"
)

var _ = scalar(Function{
	Signature: "ml_drop(name)",
	Text:      "Removes a model, and returns 1, or 0 if there was none.",
	Example: "SELECT ml_import('spare', ml_export('taste', 'fmsql')) ->> 'name' AS made;\n" +
		"SELECT ml_drop('spare') AS first, ml_drop('spare') AS again;",
}, bridge.Direct, func(call *bridge.Call, args []value.Value) (value.Value, error) {
	name, err := nameToWrite(call.Conn, args[0])
	if err != nil {
		return value.Value{}, err
	}
	at, found, err := store.Locate(call.Conn, name)
	if found && err == nil {
		err = write(call.Conn, at.Schema, func(w *store.Writer) error { return w.Drop(at.Model) })
	}
	return value.Bool(found), err
})
