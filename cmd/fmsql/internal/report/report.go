// Package report describes a model in one HTML page that needs no other file, and runs no script.
package report

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"html/template"

	"github.com/fmsql/fmsql/cmd/fmsql/internal/render"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/fuzzy"
	"github.com/fmsql/fmsql/sqlext/direct"
	"github.com/fmsql/fmsql/value"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed style.css
	styleSheet string
)

// page is all that the template shows. What does not apply to a model stays empty.
type page struct {
	Name, Headline string
	Facts          []render.Fact
	Style          template.CSS

	Test          string
	TestRows      int64
	MissingTarget string // the column that the test rows lack
	Definition    string // of a hit, or of the positive label
	Metrics       []metric
	Caveats       []string
	Charts        []*chart
	Confusion     *confusion
	Thresholds    *thresholds

	Importance     []importance
	ImportanceNote string

	Samples []sample
	ItemMap *chart

	IsWritten       bool
	Findings        []finding
	FindingsNote    string
	Tree            *branch
	TreeCaption     string
	Rules           []rule
	RulesNote       string
	Confidence      string // what it means
	Memberships     []*chart
	MembershipsNote string
	Constants       []constants
}

type reporter struct {
	page
	ctx         context.Context
	conn        *direct.Conn
	model       models.Model
	description *models.Description
	title       models.Namer
}

// Make returns the page for a stored model. test is a source of rows to judge it on, or empty.
func Make(ctx context.Context, conn *direct.Conn, name, test string) ([]byte, error) {
	r := &reporter{page: page{Name: name, Test: test, Style: template.CSS(styleSheet)}, ctx: ctx, conn: conn}
	for _, step := range []func() error{
		r.load, r.addMetrics, r.addPredictions, r.addImportance, r.addLearningCurve,
		r.addSamples, r.addItemMap, r.addFuzzy,
	} {
		if err := cmp.Or(step(), ctx.Err()); err != nil {
			return nil, err
		}
	}
	var html bytes.Buffer
	err := template.Must(template.New("page").Parse(pageTemplate)).Execute(&html, r.page)
	return html.Bytes(), err
}

func (r *reporter) load() (err error) {
	if r.model, _, err = direct.Model(r.conn, r.Name); err != nil {
		return err
	}
	r.description = r.model.Describe()
	_, r.IsWritten = r.model.(*fuzzy.Written)
	r.title = direct.Titles(r.conn, r.description)
	r.Headline = headline(r.description)
	const summary = "SELECT json_set(summary, '$.trained_at', datetime(trained_at, 'unixepoch') || ' UTC') " +
		"FROM ml_models WHERE ? COLLATE NOCASE IN (name, schema || '.' || name) LIMIT 1"
	return r.each(summary, func(row []value.Value) { r.Facts, _ = render.ParseSummary(row[0].Clone().Text()) },
		value.String(r.Name))
}

func headline(d *models.Description) string {
	kind := cmp.Or(map[string]string{
		"fm": "A factorization machine", "fuzzy": "A fuzzy model", "lssvm": "A least-squares SVM",
		"blend": "A blend of models",
	}[d.Family], "A model")
	switch {
	case d.Catalog != nil:
		return fmt.Sprintf("A recommender of %d items for %d users, learned from %d rows.",
			d.Catalog.Items.Len(), d.Catalog.Users.Len(), d.Rows)
	case d.Rows == 0:
		return fmt.Sprintf("Written rules with the output %s.", d.Target.Name)
	default:
		return fmt.Sprintf("%s that predicts %s, learned from %d rows.", kind, d.Target.Name, d.Rows)
	}
}

func (r *reporter) addLearningCurve() error {
	if d := r.description; len(d.Curve) > 1 {
		r.Charts = append(r.Charts, learningChart(d.CurveName, d.Curve))
	}
	return nil
}

func (r *reporter) each(sql string, visit func(row []value.Value), args ...value.Value) error {
	return r.conn.Query(sql, args, func(row []value.Value) error { visit(row); return nil })
}
