package models

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/internal/suggest"
	"github.com/fmsql/fmsql/models/events"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/value"
)

// Forgetter is a model that holds something of its own for a key, beside what its description has.
// Its methods change a copy that nobody else has, and that is only stored afterwards.
type Forgetter interface {
	// Forget erases a key's parameters. The description has already changed: a recommender's user or item is gone, and
	// the later ones have moved down by one, while any other key has kept its number and lost its name.
	Forget(input int, key int32)
}

// RowForgetter is a model that keeps some training rows under their ids.
type RowForgetter interface {
	// ForgetRow erases the rows with an id in a column, and reports whether there were any. It changes a copy, as Forget does.
	ForgetRow(column string, id value.Value) bool
}

// Forget returns a copy of a model without a key of an input, or nil if it has none. The copy is only for storing.
func Forget(model Model, input int, key value.Value) (Model, error) {
	stored, err := Marshal(model)
	if err == nil {
		model, err = Unmarshal(stored)
	}
	if err != nil {
		return nil, err
	}
	if found, err := forget(model, input, key); !found || err != nil {
		return nil, err
	}
	return model, nil
}

func forget(model Model, input int, key value.Value) (found bool, err error) {
	d, number := model.Describe(), int32(features.Unknown)
	if keys := d.Inputs[input].Keys; keys.Len() > 0 {
		number, err = keys.Lookup(key)
	}
	if found = number != features.Unknown; found {
		err = d.forget(input, number)
	}
	if err != nil {
		return false, err
	}
	parts := []Model{model}
	if blend, is := model.(interface{ Members() []Model }); is { // which share its inputs
		parts = blend.Members()
	}
	for _, part := range parts {
		if forgetter, is := part.(Forgetter); is && number != features.Unknown {
			forgetter.Forget(input, number)
		}
		if forgetter, is := part.(RowForgetter); is && forgetter.ForgetRow(d.Inputs[input].Name, key) {
			found = true
		}
	}
	// A note may give the key as an example.
	mention := regexp.MustCompile(`(^|[^\pL\pN])` + regexp.QuoteMeta(strings.ToValidUTF8(key.String(), "")) + `($|[^\pL\pN])`)
	if found {
		d.Notes = slices.DeleteFunc(d.Notes, mention.MatchString)
	}
	return found, nil
}

// InputWithKeys finds the input that a column was in training, if it can have held keys or ids.
func (d *Description) InputWithKeys(column string) (int, error) {
	input := features.IndexFold(d.Inputs.Names(), column)
	switch {
	case input < 0:
		return 0, fmt.Errorf("there is no input %q%s", column, suggest.Hint(column, d.Inputs.Names()))
	case d.Inputs[input].Role == features.Numeric:
		return 0, fmt.Errorf("input %q is numeric, and has no keys", column)
	}
	return input, nil
}

func (d *Description) forget(input int, key int32) error {
	keys := d.Inputs[input].Keys
	switch {
	case d.Catalog == nil || input >= FirstContextInput:
		keys.Anonymize(key)
	case keys.Len() == 1:
		return fmt.Errorf("it is the only key of %q; drop the model", d.Inputs[input].Name)
	default:
		d.Rows = max(d.Rows-d.Catalog.remove(input, key), 1)
	}
	return nil
}

// remove takes a user or an item out of the catalog, and returns how many pairs went with it.
func (c *Catalog) remove(input int, key int32) int {
	users, removed := c.Users.Len(), 0
	if input == UserInput {
		users--
	}
	pairs := CollectPairs(users, c.MostPairs(), func(history []Rated, user int32) []Rated {
		if input == UserInput && user >= key {
			user++
		}
		history = c.AppendHistory(history, user)
		if input == ItemInput {
			at, found := slices.BinarySearchFunc(history, Rated{Item: key}, ByItem)
			if found {
				history, removed = slices.Delete(history, at, at+1), removed+1
			}
			for ; at < len(history); at++ {
				history[at].Item--
			}
		}
		return history
	})
	if c.Log != nil {
		*c.Log = *c.logWithout(input, key, users)
	}
	if input == UserInput {
		removed = len(c.AppendHistory(nil, key))
		c.Users.Remove(key)
		c.UserSide.Remove(key)
	} else {
		c.Items.Remove(key)
		c.ItemSide.Remove(key)
	}
	c.Pack(pairs)
	return removed
}

func (c *Catalog) logWithout(input int, key int32, users int) *events.Log {
	return c.Log.Rebuilt(users, len(c.Log.Items), func(own []events.Event, user int32) []events.Event {
		if input == UserInput && user >= key {
			user++
		}
		if own = c.Log.Append(own, user); input == UserInput {
			return own
		}
		own = slices.DeleteFunc(own, func(event events.Event) bool { return event.Item == key })
		for i := range own {
			if own[i].Item > key {
				own[i].Item--
			}
		}
		return own
	})
}
