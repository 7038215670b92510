// Package options reads JSON objects of options.
package options

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fmsql/fmsql/internal/jsonvalue"
	"github.com/fmsql/fmsql/internal/suggest"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/value"
)

// Readers says how to read each key of an options object.
type Readers map[string]func(name string, given gjson.Result) error

// Read parses a JSON object. Blank text is an empty one, and a null option is as good as none, but for
// "among": a list that came out NULL must not open the whole catalogue.
func (readers Readers) Read(text string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	object, _ := jsonvalue.Parse(text)
	if !object.IsObject() {
		return fmt.Errorf(`options must be a JSON object, with names and text in double quotes, not %s`,
			value.String(text).Quoted())
	}
	var seen []string
	for key, given := range object.ForEach {
		reader := readers[key.Str]
		switch {
		case reader == nil:
			return fmt.Errorf("unknown option %s%s", value.String(key.Str).Quoted(),
				suggest.Hint(key.Str, slices.Sorted(maps.Keys(readers))))
		case slices.Contains(seen, key.Str):
			return fmt.Errorf("option %q is given twice", key.Str)
		case given.Type != gjson.Null || key.Str == "among":
			if err := reader(key.Str, given); err != nil {
				return err
			}
		}
		seen = append(seen, key.Str)
	}
	return nil
}

// Without returns an object of options without some of them.
func Without(text string, names ...string) string {
	var members []string
	for key, given := range gjson.Parse(text).ForEach {
		if !slices.Contains(names, key.Str) {
			members = append(members, key.Raw+":"+given.Raw)
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

// MustBe says that an option is of the wrong kind.
func MustBe(name, kind string, given gjson.Result) error {
	return fmt.Errorf("option %q must be %s, not %s", name, kind, jsonvalue.Input(given).Quoted())
}

// Text reads a text that is not empty.
func Text(dst *string) func(string, gjson.Result) error {
	return func(name string, given gjson.Result) error {
		if *dst = given.Str; given.Str == "" {
			return MustBe(name, "a text", given)
		}
		return nil
	}
}

// Cell reads one value.
func Cell(dst *value.Value) func(string, gjson.Result) error {
	return func(name string, given gjson.Result) (err error) {
		if *dst, err = jsonvalue.Cell(given); err != nil {
			return fmt.Errorf("option %q: %w", name, err)
		}
		return nil
	}
}

// Flag reads true or false.
func Flag(dst *bool) func(string, gjson.Result) error {
	return func(name string, given gjson.Result) error {
		if *dst = given.Bool(); !slices.Contains([]string{"true", "false", "1", "0"}, given.Raw) {
			return MustBe(name, "true or false", given)
		}
		return nil
	}
}

// Checked checks one value, and hands it to set.
func Checked(setting models.Setting, set func(value.Value)) func(string, gjson.Result) error {
	return func(name string, given gjson.Result) error {
		setting.Name = name
		checked, err := check(setting, jsonvalue.Input(given))
		if err == nil {
			set(checked)
		}
		return err
	}
}

// Cells reads a list, or one value as a list of one. The result is never nil.
func Cells(dst *[]value.Value) func(string, gjson.Result) error {
	return func(name string, given gjson.Result) error {
		elements := jsonvalue.Nested(given).Array()
		*dst = make([]value.Value, len(elements))
		for i, element := range elements {
			if err := Cell(&(*dst)[i])(name, element); err != nil {
				return err
			}
		}
		return nil
	}
}

// Names reads a list of columns, or one. The result is never nil.
func Names(dst *[]string) func(string, gjson.Result) error {
	return func(name string, given gjson.Result) error {
		*dst = []string{}
		for _, element := range jsonvalue.Nested(given).Array() {
			if element.Type != gjson.String {
				return MustBe(name, "a list of column names", given)
			}
			*dst = append(*dst, element.Str)
		}
		return nil
	}
}
