package sqlext

import (
	"context"
	"fmt"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/fuzzy/tune"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

var _ = scalar(Function{
	Signature: "fuzzy_tune(new_name, name, source, target [, options])",
	Text: "Stores a copy of written rules whose terms, weights and outputs are fitted to a source, and returns its " +
		"summary. It has the held-out figure before and after; without a clear gain the copy is unchanged. " +
		"[Fuzzy rules](fuzzy-rules.md#tune-rules) says what moves and what stays.\n\n" +
		"| Option | Meaning |\n|---|---|\n" +
		"| `lock` | labels of rules that stay, with the terms that they name |\n" +
		"| `iterations` | the most steps; by default 100 |\n" +
		"| `group` | a column whose rows stay together when some are held out |\n" +
		"| `seed`, `threads` | as in training |",
	Example: `SELECT fuzzy_tune('tuned_fan', 'fan', 'SELECT age AS heat, max(0, 2 * age - 50) AS speed FROM users', 'speed')
  ->> 'task' AS task; -- 'fan' is fuzzy_define's example`,
}, bridge.Direct, func(call *bridge.Call, args []value.Value) (value.Value, error) {
	return create(call.Conn, args[0], func(name string) (models.Model, error) {
		m, written, err := lookUpWritten(call, args[1])
		if err != nil {
			return nil, err
		}
		target, err := textArgument("the target", args[3])
		if err != nil {
			return nil, err
		}
		request := tune.Request{Options: optionsArgument(args, 4)}
		if request.Table, request.Inputs, err = m.readInputs(call.Conn, args[2]); err != nil {
			return nil, err
		}
		if request.Target, err = request.Table.Column(target); err != nil {
			return nil, fmt.Errorf("the target: %w", err)
		}
		return inBackground(call.Conn, name, func(ctx context.Context, progress models.Progress) (models.Model, error) {
			request.Progress = progress
			return written.Tune(ctx, request)
		})
	})
})
