package sqlext

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/export"
	"github.com/fmsql/fmsql/export/sqlgen"
	"github.com/fmsql/fmsql/internal/suggest"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

var _ = scalar(Function{
	Signature: "ml_export(name, format)",
	Text: "Returns a model as a value. `fmsql` (a blob) and `json` lose nothing, and `ml_import` reads them. " +
		"`sql` is a script that lets a plain SQLite score with the model; see [Export](export.md). " +
		"Fuzzy models also have `fcl` and `dot`, written rules `fis` and `fll`, and factorization machines `libfm`.",
	Example: "SELECT ml_export('taste', 'json') ->> 'family' AS family;",
}, bridge.Reads, func(call *bridge.Call, args []value.Value) (value.Value, error) {
	m, err := lookUp(call, args[0])
	if err != nil {
		return value.Value{}, err
	}
	exported, err := exportAs(call.Conn, m, strings.ToLower(args[1].String()))
	if limit := call.Conn.LengthLimit(); len(exported.Text()) > limit {
		err = fmt.Errorf("it takes %d bytes, and SQLite's limit for one value is %d", len(exported.Text()), limit)
	}
	return exported, m.wrap(err)
})

func exportAs(conn *bridge.Conn, m *openModel, format string) (value.Value, error) {
	model, err := m.whole(conn)
	if err != nil {
		return value.Value{}, err
	}
	switch data := m.snapshot.Stored; format {
	case "fmsql":
		if model != m.snapshot.Base {
			data, err = models.Marshal(model)
		}
		return value.Bytes(value.Share(binaryWithHistory(data, m.snapshot.History))), err
	case "json":
		data, err = models.MarshalJSON(model)
		return value.String(value.Share(jsonWithHistory(data, m.snapshot.History))), err
	case "sql":
		return inBackground(conn, m.name, func(ctx context.Context, _ models.Progress) (value.Value, error) {
			plan, err := export.Plan(model, m.snapshot.Model, sqlgen.SQLite)
			if err != nil {
				return value.Value{}, err
			}
			script, err := plan.Script(ctx)
			return value.String(script), err
		})
	}
	formats := []string{"fmsql", "json", "sql"}
	if exporter, can := model.(models.Exporter); can {
		if formats = append(formats, exporter.Formats()...); slices.Contains(formats, format) {
			text, err := exporter.Export(format)
			return value.String(text), err
		}
	}
	hint := suggest.Hint(format, formats)
	if slices.ContainsFunc(sqlgen.Engines(), func(d *sqlgen.Dialect) bool { return d.Name == format }) {
		hint = "; use the command fmsql export --to " + format
	}
	return value.Value{}, models.Unsupported(model, fmt.Sprintf("has no format %q%s", format, hint))
}
