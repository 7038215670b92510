// Package tune fits the numbers of a written rule base to data: its terms, its rules' weights and its outputs' values.
//
// For Takagi–Sugeno rules that is ANFIS (Jang 1993), trained by the method of Levenberg and Marquardt (Jang and
// Mizutani 1996). The same descent serves Mamdani rules and labels. Held-out rows say when to stop.
package tune

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/fmsql/fmsql/internal/suggest"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/fcl"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/options"
	"github.com/fmsql/fmsql/models/internal/source"
	"github.com/fmsql/fmsql/models/internal/validation"
	"github.com/fmsql/fmsql/value"
	"github.com/tidwall/gjson"
)

// Request is a rule base in FCL, and the rows to fit it to.
type Request struct {
	Text     string
	Table    *features.Table
	Inputs   []*features.Column // one for each argument
	Target   *features.Column
	Options  string
	Progress models.Progress
}

// Result is the tuned text, with what its summary should say.
type Result struct {
	Text          string
	Rows, Skipped int
	Figures       []models.Choice
	Notes         []string
}

const (
	fewestRows = 20
	mostRows   = 50_000 // more are sampled
	// A step costs parameters × rows runs of the rules, and stores as many slopes for each label.
	mostParameters, mostSlopes, slopesPerStep = 1500, 50_000, 1_000_000
	// patience is the steps without a gain on the held-out rows after which the descent stops.
	patience = 10
	// certainty is the standard errors by which the held-out rows must gain, or the rules stay as they are.
	certainty = 1.645
)

type settings struct {
	locked               map[string]bool
	group                string
	steps, seed, threads int
}

func readSettings(text string, base *rules.Base) (s settings, err error) {
	s = settings{locked: map[string]bool{}, steps: 100, seed: 1, threads: runtime.GOMAXPROCS(0)}
	whole := func(name string, low, high float64, dst *int) func(string, gjson.Result) error {
		return options.Checked(models.Setting{Name: name, Min: low, Max: high, Whole: true},
			func(v value.Value) { *dst = int(v.Int()) })
	}
	var locked []value.Value
	err = options.Readers{
		"lock": options.Cells(&locked), "group": options.Text(&s.group), "iterations": whole("iterations", 1, 1e6, &s.steps),
		"seed": whole("seed", 0, 1<<53, &s.seed), "threads": whole("threads", 1, 1024, &s.threads),
	}.Read(text)
	labels := base.Labels()
	for _, label := range locked {
		if s.locked[label.String()] = true; err == nil && !slices.Contains(labels, label.String()) {
			err = fmt.Errorf(`option "lock": there is no rule %s%s`, label.Quoted(), suggest.Hint(label.String(), labels))
		}
	}
	return s, err
}

// Fit tunes the output that has the target's name, or else the first.
func Fit(ctx context.Context, r *Request) (*Result, error) {
	document, err := fcl.Parse(r.Text)
	if err != nil {
		return nil, err
	}
	base := document.Base
	s, err := readSettings(r.Options, base)
	if err != nil {
		return nil, err
	}
	rows, err := source.RowsWith(r.Table.AllRows(), r.Target)
	if err != nil {
		return nil, err
	} else if len(base.Outputs) == 0 || len(rows) < fewestRows {
		return nil, fmt.Errorf("tuning needs an output, and %d rows with a target; there are %d", fewestRows, len(rows))
	}
	result := &Result{Text: r.Text, Rows: len(rows), Skipped: r.Table.Rows - len(rows)}
	rand.New(rand.NewPCG(uint64(s.seed), 0)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	rows = rows[:min(len(rows), mostRows)]
	isTarget := func(o rules.Output) bool { return strings.EqualFold(o.Name, r.Target.Name) }
	output := max(0, slices.IndexFunc(base.Outputs, isTarget))
	if len(base.Outputs) > 1 {
		result.Notes = append(result.Notes,
			fmt.Sprintf("only %s is fitted; other outputs move with the terms that they share", base.Outputs[output].Name))
	}
	d := &descent{threads: s.threads, damping: 1}
	if d.data, err = readData(base, output, r, rows); err != nil {
		return nil, err
	}
	d.parameters = newParameters(d.data, s.locked)
	if count := len(d.list); count == 0 {
		return nil, errors.New("there is nothing to tune: every term, weight and value belongs to a hard or locked rule")
	} else if count > mostParameters || count*d.width() > mostSlopes {
		return nil, fmt.Errorf(`there are %d numbers to tune, and the limit is %d; "lock" some rules`,
			count, min(mostParameters, mostSlopes/d.width()))
	}
	split, err := d.split(r, rows, s)
	if err != nil {
		return nil, err
	}
	if tuned := d.tune(ctx, split, s.steps, r.Progress, result); tuned != nil {
		result.Text = document.Revise(tuned)
	}
	return result, ctx.Err()
}

// split holds out a fifth of the rows. Those of a group stay together, and otherwise those that are copies.
func (d *descent) split(r *Request, rows []int32, s settings) (validation.Split, error) {
	all := validation.Rows{Count: len(rows), Classes: d.classes, Seed: uint64(s.seed)}
	columns := append(slices.Clone(r.Inputs), r.Target)
	if s.group != "" {
		column, err := r.Table.Column(s.group)
		if err != nil {
			return validation.Split{}, fmt.Errorf(`option "group": %w`, err)
		}
		columns = []*features.Column{column}
	}
	var groups features.Dictionary
	for _, row := range rows {
		var key []byte
		for _, column := range columns {
			key = strconv.AppendQuote(key, column.At(row).String())
		}
		all.Groups = append(all.Groups, groups.Add(value.String(string(key))))
	}
	if groups.Len() < fewestRows && s.group == "" { // so few combinations are separate cases that happen to meet
		all.Groups = nil
	}
	splits := all.Splits(1, mostRows)
	if splits == nil {
		return validation.Split{}, errors.New("no rows can be held out to judge the tuning by")
	}
	return splits[0], nil
}

// tune returns the fitted rule base, or nil if it is not clearly better on the held-out rows.
func (d *descent) tune(ctx context.Context, split validation.Split, steps int, progress models.Progress,
	result *Result) *rules.Base {
	d.alike = map[int][]int{}
	for k, one := range d.list {
		if d.values = append(d.values, one.start); one.isLinear {
			d.alike[one.input] = append(d.alike[one.input], k)
		}
	}
	d.jacobian = make([][]float64, len(d.list))
	affordable := max(1000, slopesPerStep/(len(d.list)*d.width())) // the rows are in random order
	fit, held := split.Fit[:min(len(split.Fit), affordable)], split.Held
	before := d.evaluate(d.data.base, held, nil, nil)
	best, bestState, bestStep := before, *d, 0
	for step, going := 1, true; step <= steps && going && step-bestStep <= patience; step++ {
		if progress("tuning", step, steps); step == 1 && len(d.alike) > 0 {
			d.chooseRidge(ctx, fit, held)
		} else {
			going = d.step(ctx, fit)
		}
		e := d.evaluate(d.build(d.values), held, nil, nil)
		if e.loss() < best.loss() && e.wrong <= before.wrong && e.unanswered <= before.unanswered {
			best, bestState, bestStep = e, *d, step
		}
	}
	if !(validation.Gain(before.losses(len(held)), best.losses(len(held))) >= certainty) {
		best, bestStep = before, 0
	}
	metric, figure := "rmse", func(e evaluation) float64 { return d.spread * math.Sqrt(e.loss()/float64(len(held))) }
	if d.classes != nil {
		metric, figure = "accuracy", func(e evaluation) float64 { return 1 - float64(e.wrong)/float64(len(held)) }
	}
	result.Figures = []models.Choice{
		{Name: "parameters", Value: value.Int(int64(len(d.list)))}, {Name: "iterations", Value: value.Int(int64(bestStep))},
		{Name: metric + "_before", Value: value.Float(numeric.RoundTo(figure(before), figure(before)/1000))},
		{Name: metric + "_after", Value: value.Float(numeric.RoundTo(figure(best), figure(best)/1000))},
	}
	if bestStep == 0 {
		result.Notes = append(result.Notes, "no tuning was clearly better on the held-out rows, so the rules are unchanged")
		return nil
	}
	// The held-out rows now join the fit, for half as many steps.
	*d, fit = bestState, slices.Concat(fit, held[:min(len(held), len(fit)/4+1)])
	if len(d.alike) > 0 {
		d.values = d.solve(d.linearize(ctx, d.values, fit, false), d.values)
	}
	for step := 0; step < bestStep/2 && d.step(ctx, fit); {
		step++
	}
	return d.rounded(fit)
}

// rounded builds the rule base with the fewest digits that keep its loss, and the order of its positions.
func (d *descent) rounded(rows []int32) *rules.Base {
	const tolerance = 1.002
	exact := d.evaluate(d.build(d.values), rows, nil, nil)
	for digits := 2; digits < 15; digits++ {
		values, resolution := slices.Clone(d.values), math.Pow10(-digits)
		for k, one := range d.list {
			if values[k] != one.start {
				values[k] = numeric.RoundTo(values[k], one.unit*resolution)
			}
		}
		base := d.build(values)
		for i := range base.Outputs[d.output].Terms {
			if term := &base.Outputs[d.output].Terms[i]; term.Coefficients != nil && !slices.Equal(
				term.Coefficients, d.data.base.Outputs[d.output].Terms[i].Coefficients) {
				constant := &term.Coefficients[len(term.Coefficients)-1].Value
				*constant = numeric.RoundTo(*constant, d.spread*resolution)
			}
		}
		e := d.evaluate(base, rows, nil, nil)
		if e.loss() <= tolerance*exact.loss() && e.unanswered <= exact.unanswered && d.inOrder(values) {
			return base
		}
	}
	return d.build(d.values)
}
