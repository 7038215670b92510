package sqlext

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/internal/suggest"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

var _ = scalar(Function{
	Signature: "ml_export(name, format)",
	Text: "Returns a model as a value. `fmsql` (a blob) and `json` lose nothing, and `ml_import` reads them. " +
		"Fuzzy models also have `fcl` and `dot`, and factorization machines `libfm`.",
	Example: "SELECT ml_export('taste', 'json') ->> 'family' AS family;",
}, bridge.Reads, func(call *bridge.Call, args []value.Value) (value.Value, error) {
	m, err := lookUp(call, args[0])
	if err != nil {
		return value.Value{}, err
	}
	exported, err := export(m.Model, strings.ToLower(args[1].String()))
	if limit := call.Conn.LengthLimit(); len(exported.Text()) > limit {
		err = fmt.Errorf("it takes %d bytes, and SQLite's limit for one value is %d", len(exported.Text()), limit)
	}
	return exported, m.wrap(err)
})

func export(model models.Model, format string) (value.Value, error) {
	switch format {
	case "fmsql":
		data, err := models.Marshal(model)
		return value.Bytes(string(data)), err
	case "json":
		data, err := models.MarshalJSON(model)
		return value.String(string(data)), err
	}
	formats := []string{"fmsql", "json"}
	if exporter, can := model.(models.Exporter); can {
		if formats = append(formats, exporter.Formats()...); slices.Contains(formats, format) {
			text, err := exporter.Export(format)
			return value.String(text), err
		}
	}
	return value.Value{}, models.Unsupported(model, fmt.Sprintf("has no format %q%s", format, suggest.Hint(format, formats)))
}
