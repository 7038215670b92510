package tune

import (
	"fmt"
	"math"
	"slices"

	"github.com/fmsql/fmsql/internal/suggest"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/source"
	"github.com/fmsql/fmsql/value"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// data is the rows that one output is fitted to. They have either classes, which are its terms, or numbers.
type data struct {
	base         *rules.Base
	output       int
	rows         [][]value.Value
	classes      []int32
	numbers      []float64
	mean, spread float64
}

func readData(base *rules.Base, output int, r *Request, rows []int32) (d *data, err error) {
	d = &data{base: base, output: output}
	run := engine.Compile(base).NewRun()
	for _, row := range rows {
		cells := make([]value.Value, len(r.Inputs))
		for i, column := range r.Inputs {
			cells[i] = column.At(row)
		}
		if err := run.Read(cells); err != nil {
			return nil, fmt.Errorf("row %d: %w", row+1, err)
		}
		d.rows = append(d.rows, cells)
	}
	if out := &base.Outputs[output]; out.PicksTerm() || (out.Type == rules.Integer && out.Method == rules.LeftMax) {
		return d, d.readClasses(out, r.Target, rows)
	}
	if d.numbers, err = source.ReadTargets(r.Target, rows); err != nil {
		return nil, err
	}
	if d.mean, d.spread = stat.PopMeanStdDev(d.numbers, nil); !(d.spread > 0) || math.IsInf(d.spread, 0) {
		return nil, fmt.Errorf("the target %q must vary, and be finite", r.Target.Name)
	}
	return d, nil
}

func (d *data) readClasses(out *rules.Output, target *features.Column, rows []int32) error {
	var names rules.Names
	for i, term := range out.Terms {
		names.Add(term.Name, i)
	}
	for _, row := range rows {
		cell := features.Canonical(target.At(row))
		class, found := names.Find(cell.String())
		if !found && out.Type != rules.Label && cell.IsNumber() {
			class = slices.IndexFunc(out.Terms, func(t rules.Term) bool { return t.Membership(cell.Float()) == 1 })
			found = class >= 0
		}
		if !found {
			return target.ErrorAt(row,
				fmt.Errorf("%s is not a label of %s%s", cell.Quoted(), out.Name, suggest.Hint(cell.String(), names.List)))
		}
		d.classes = append(d.classes, int32(class))
	}
	return nil
}

// moments has the mean and the standard deviation of each input, or NaN if it is not always a number, and its range.
func (d *data) moments() (means, spreads []float64, seen []rules.Interval) {
	run, columns := engine.Compile(d.base).NewRun(), make([][]float64, len(d.base.Inputs))
	for _, row := range d.rows {
		_ = run.Read(row) // which has read it before
		for i := range columns {
			columns[i] = append(columns[i], run.Input(i))
		}
	}
	for _, column := range columns {
		mean, spread := stat.PopMeanStdDev(column, nil)
		means, spreads = append(means, mean), append(spreads, spread)
		seen = append(seen, rules.Interval{Low: floats.Min(column), High: floats.Max(column)})
	}
	return means, spreads, seen
}

// width counts the residuals of a row.
func (d *data) width() int {
	if d.classes == nil {
		return 1
	}
	return len(d.base.Outputs[d.output].Terms)
}

// evaluation is how a rule base does on some rows.
type evaluation struct {
	residuals []float64 // of numbers, in standard deviations; of classes, those of Brier's score
	// wrong counts the rows that get another class, and unanswered those that get NULL.
	wrong, unanswered int
}

// evaluate runs some rows. visit, which may be nil, sees each.
func (d *data) evaluate(base *rules.Base, rows []int32, into []float64, visit func(i int, run *engine.Run)) evaluation {
	run, width, out := engine.Compile(base).NewRun(), d.width(), &base.Outputs[d.output]
	e := evaluation{residuals: slices.Grow(into[:0], len(rows)*width)[:len(rows)*width]}
	for i, row := range rows {
		_ = run.Read(d.rows[row])
		if run.Fire(); visit != nil {
			visit(i, run)
		}
		if d.classes == nil {
			answer := run.Number(d.output)
			if math.IsNaN(answer) || math.IsInf(answer, 0) {
				answer, e.unanswered = d.mean, e.unanswered+1
			}
			e.residuals[i] = (answer - d.numbers[row]) / d.spread
			continue
		}
		shares, chosen := e.residuals[i*width:][:width], out.DefaultTerm()
		if deciding := run.Deciding(d.output); deciding != nil {
			chosen = int(deciding.Term)
		}
		if copy(shares, run.Totals(d.output)); out.Method == rules.Softmax {
			linalg.Softmax(shares)
		} else {
			// Without smoothing, a rule that fires alone would be certain however weak it is.
			const smoothing = 0.1
			floats.AddConst(smoothing/float64(width), shares)
			floats.Scale(1/floats.Sum(shares), shares)
		}
		if shares[d.classes[row]]--; chosen != int(d.classes[row]) {
			e.wrong++
		}
	}
	return e
}

func (e evaluation) loss() float64 { return floats.Dot(e.residuals, e.residuals) }

// losses has one for each of so many rows.
func (e evaluation) losses(rows int) (losses []float64) {
	for own := range slices.Chunk(e.residuals, len(e.residuals)/rows) {
		losses = append(losses, floats.Dot(own, own))
	}
	return losses
}
