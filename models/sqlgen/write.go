package sqlgen

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/internal/sqltext"
	"github.com/fmsql/fmsql/models/features"
)

// The scripts among a plan's Files.
const (
	LoadScript    = "load.sql"
	PredictScript = "predict.sql"
)

// Signature starts every script.
const Signature = "-- Written by fmsql"

// Heading is the first line of this model's scripts.
func (p *Plan) Heading() string { return Signature + ": " + p.prefix + "*\n" }

// File is one file of an export.
type File struct {
	Name  string
	Write func(ctx context.Context, w io.Writer) error
}

// Files is the export for one of the Engines: the tables, LoadScript, which also makes the view of Recommendations
// if there is one, and PredictScript, which makes the view of Predictions once there is an Input.
func (p *Plan) Files() (files []File) {
	load := p.Heading() + "-- Loads the model from the files beside this one.\n" + p.loader.begin + p.dropViews()
	for _, t := range p.tables {
		load += p.create(&t)
		files = append(files, File{t.Name + p.loader.extension, func(ctx context.Context, w io.Writer) error {
			return p.loader.rows.write(ctx, w, &t)
		}})
	}
	load += p.view(p.Recommendations(), p.recommendations) + p.loader.end
	predict := p.Heading() + "-- Scores the rows of " + p.Input() + ", a table or view of yours.\n" +
		p.loader.begin + p.view(p.Predictions(), p.predictions) + p.loader.end
	return append(files, script(LoadScript, load), script(PredictScript, predict))
}

func script(name, text string) File {
	return File{name, func(_ context.Context, w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}}
}

// WriteScript writes the export for SQLite, as one script. It makes the Input as an empty table unless there is one,
// as a view that lacks its table would block every ALTER TABLE.
func (p *Plan) WriteScript(ctx context.Context, w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%s-- %s scores the rows of %s.\n%s%s",
		p.Heading(), p.Predictions(), p.Input(), p.loader.begin, p.dropViews())
	for _, t := range p.tables {
		fmt.Fprint(out, p.create(&t))
		if err := p.loader.rows.write(ctx, out, &t); err != nil {
			return err
		}
	}
	var columns []string
	for _, name := range p.InputColumns() {
		columns = append(columns, sqltext.Identifier(name))
	}
	fmt.Fprintf(out, "CREATE TABLE IF NOT EXISTS %s (%s INTEGER PRIMARY KEY%s);\n", p.Input(), columns[0],
		strings.Join(append([]string{""}, columns[1:]...), ", "))
	fmt.Fprint(out, p.view(p.Predictions(), p.predictions), p.view(p.Recommendations(), p.recommendations),
		p.loader.end)
	return out.Flush()
}

// InputColumns lists the columns of the Input: first the one that tells the rows apart, then the model's inputs.
func (p *Plan) InputColumns() []string {
	var names []string
	for _, in := range p.description.Inputs {
		if in.Role != features.Unused {
			names = append(names, in.Name)
		}
	}
	id := "row_id"
	for features.IndexFold(names, id) >= 0 {
		id += "_"
	}
	return slices.Insert(names, 0, id)
}

// Recommends reports whether there is a view of Recommendations.
func (p *Plan) Recommends() bool { return p.recommendations != "" }

// dropViews keeps the views of an earlier export from reading the tables of this one.
func (p *Plan) dropViews() string {
	return fmt.Sprintf(p.loader.dropView, p.Predictions()) + fmt.Sprintf(p.loader.dropView, p.Recommendations())
}

func (p *Plan) view(name, query string) string {
	if query == "" {
		return ""
	}
	return "\n" + fmt.Sprintf(p.loader.view, name) + query + ";\n"
}

func (t *Table) columns() []Column { return slices.Concat(t.Key, t.Values) }
