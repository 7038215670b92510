package sqlext

import (
	"context"
	"fmt"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

// trainer defines a family's PREFIX_train function, given its text and example for the reference.
func trainer(prefix string, family *models.Family, text, example string) Function {
	f := Function{Signature: prefix + "_train(name, source, target [, options])", Text: text, Example: example}
	return scalar(f, bridge.Direct, func(call *bridge.Call, args []value.Value) (value.Value, error) {
		return create(call.Conn, args[0], func(name string) (models.Model, error) {
			return trainModel(call.Conn, family, name, args)
		})
	})
}

func trainModel(conn *bridge.Conn, family *models.Family, name string, args []value.Value) (models.Model, error) {
	request, err := readRequest(conn, family, name, args)
	if err != nil {
		return nil, err
	}
	return inBackground(conn, name, func(ctx context.Context, progress models.Progress) (models.Model, error) {
		handed := *request
		*request = models.Request{} // so that the raw rows can be freed once they are encoded
		handed.Progress = progress
		return models.Train(ctx, handed)
	})
}

func readRequest(conn *bridge.Conn, family *models.Family, name string, args []value.Value) (*models.Request, error) {
	var err error
	r := &models.Request{}
	if args[2].Kind != value.Null {
		if r.Target, err = textArgument("the target, unless it is NULL,", args[2]); err != nil {
			return nil, err
		}
	}
	if r.Options, err = models.ParseOptions(family, optionsArgument(args, 3)); err != nil {
		return nil, err
	}
	if err := readSides(conn, r, name); err != nil {
		return nil, err
	}
	r.Table, err = readSource(conn, args[1], name)
	return r, err
}

func readSides(conn *bridge.Conn, r *models.Request, model string) (err error) {
	if r.Users, err = readSide(conn, "users", r.Options.Users, model); err == nil {
		r.Items, err = readSide(conn, "items", r.Options.Items, model)
	}
	return err
}

func readSide(conn *bridge.Conn, option, source, model string) (*features.Table, error) {
	if source == "" {
		return nil, nil
	}
	side, err := readSource(conn, value.String(source), model)
	if err != nil {
		return nil, fmt.Errorf("option %q: %w", option, err)
	}
	return side, nil
}
