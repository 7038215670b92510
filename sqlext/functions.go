package sqlext

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

// Function describes one SQL function to its users.
type Function struct {
	// Signature is the call, with optional arguments in brackets: "ml_evaluate(name, source [, options])".
	// The function's name and the arguments that it accepts are read from it.
	Signature string
	// Columns are those of a table-valued function's result. A definition gives each with its type, as a bridge.Table
	// does, and Reference gives the names alone.
	Columns []string
	// Text is Markdown. Its first sentence stands alone.
	Text string
	// Example is SQL that runs on the database that "fmsql demo --database" makes.
	Example string
}

// Name is what SQL calls the function.
func (f Function) Name() string {
	name, _, _ := strings.Cut(f.Signature, "(")
	return name
}

// arguments reads the signature: "..." allows any number more.
func (f Function) arguments() (names []string, least, most int) {
	split := func(list string) []string {
		return strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune("[], ).", r) })
	}
	_, list, _ := strings.Cut(f.Signature, "(")
	required, _, _ := strings.Cut(list, "[")
	names = split(list)
	if strings.Contains(list, "...") {
		return names, len(split(required)), bridge.Many
	}
	return names, len(split(required)), len(names)
}

type definition struct {
	Function
	bind func() bridge.Function
}

// definitions is filled as the package starts, by each function's file.
var definitions []definition

// builtIn gives the functions of SQLite's own that the linked driver lacks.
var builtIn = func() []bridge.Function { return nil }

// Reference describes every SQL function, in order of name.
func Reference() []Function {
	reference := make([]Function, len(definitions))
	for i, d := range definitions {
		reference[i] = d.Function
		reference[i].Columns = nil
		for _, column := range d.Columns {
			reference[i].Columns = append(reference[i].Columns, bridge.ColumnName(column))
		}
	}
	slices.SortFunc(reference, func(a, b Function) int { return cmp.Compare(a.Name(), b.Name()) })
	// One description serves a function that is both a scalar and a table.
	return slices.CompactFunc(reference, func(a, b Function) bool { return a.Name() == b.Name() })
}

type scalarCall = func(call *bridge.Call, args []value.Value) (value.Value, error)

// scalar defines a function that returns one value.
func scalar(f Function, access bridge.Access, call scalarCall) Function {
	definitions = append(definitions, definition{f, func() bridge.Function {
		_, least, most := f.arguments()
		return bridge.Scalar{Name: f.Name(), MinArgs: least, MaxArgs: most, Usage: f.Signature, Access: access, Call: call}
	}})
	return f
}

// table defines a table-valued function. Its name, columns and arguments come from f.
func table(f Function, t bridge.Table) Function {
	definitions = append(definitions, definition{f, func() bridge.Function {
		t.Name, t.Columns, t.Usage = f.Name(), f.Columns, f.Signature
		t.Arguments, t.MinArgs, _ = f.arguments()
		return t
	}})
	return f
}

func init() {
	bridge.Provide(sync.OnceValue(func() (functions []bridge.Function) {
		for _, d := range definitions {
			functions = append(functions, d.bind())
		}
		return append(functions, builtIn()...)
	}))
}
