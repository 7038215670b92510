package sqlext

import (
	"strings"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

var _ = scalar(Function{
	Signature: "ml_import(name, data)",
	Text:      "Stores a model that `ml_export` gave as `fmsql` or `json`, and returns its summary.",
	Example:   "SELECT ml_import('copy', ml_export('taste', 'fmsql')) ->> 'task' AS task;",
}, bridge.Direct, func(call *bridge.Call, args []value.Value) (value.Value, error) {
	return create(call.Conn, args[0], func(string) (models.Model, error) {
		data := args[1].Text()
		if strings.HasPrefix(strings.TrimSpace(data), "{") {
			return models.UnmarshalJSON([]byte(data))
		}
		return models.Unmarshal([]byte(data))
	})
})
