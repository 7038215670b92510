// Package drift compares new rows with those that a model was trained on.
//
// An input has drifted where the total variation distance between its two histograms is large, and Pearson's χ² test
// says that sampling does not explain it.
package drift

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/value"
)

// The kinds of finding.
const (
	MissingColumn = "missing column"
	Unreadable    = "unreadable"
	UnseenKeys    = "unseen keys"
	OutOfRange    = "out of range"
	MissingValues = "missing values"
	Drift         = "drift"
	LikelySwap    = "likely swap"
)

// Finding is one way in which an input's new values differ from those of training.
type Finding struct {
	Input, Kind string
	Rows        int
	Example     value.Value
}

// Check lists the findings, input by input. Columns are matched by name, and the target is checked if it is there.
func Check(ctx context.Context, d *models.Description, table *features.Table) ([]Finding, error) {
	inputs := slices.DeleteFunc(slices.Clone(d.Inputs.Arguments()), func(in features.Input) bool { return in.Role == features.Unused })
	required := len(inputs)
	if d.Task != models.Ranking && d.Rows > 0 && features.IndexFold(table.Names(), d.Target.Name) >= 0 {
		inputs = append(inputs, targetAsInput(d))
	}
	checks, rows := make([]*check, len(inputs)), table.AllRows()
	parallel.For(runtime.GOMAXPROCS(0), len(inputs), 1, func(_, i, _ int) {
		if column, err := table.Column(inputs[i].Name); err == nil && ctx.Err() == nil {
			checks[i] = newCheck(&inputs[i], column, rows, d.Rows)
		}
	})
	var findings []Finding
	swaps := findSwaps(checks[:required], table.Rows, d.Rows)
	for i, c := range checks {
		switch {
		case c == nil:
			findings = append(findings, Finding{Input: inputs[i].Name, Kind: MissingColumn, Rows: table.Rows})
		case swaps[c] != nil:
			findings = append(findings, Finding{inputs[i].Name, LikelySwap, table.Rows, value.String(swaps[c].input.Name)})
			fallthrough
		default:
			findings = append(findings, c.findings...)
		}
	}
	return findings, ctx.Err()
}

func targetAsInput(d *models.Description) features.Input {
	target := &d.Target
	if d.Task != models.Classification {
		return features.Input{Name: target.Name, Role: features.Numeric, Keys: &features.Dictionary{},
			Range: &features.Range{Low: target.Low, High: target.High}, Reading: features.Reading{Lenient: true}}
	}
	seen := features.Distribution{Keys: numeric.Upto(target.Labels.Len())}
	for _, share := range append(slices.Clone(target.Shares), 0, 0) {
		seen.Shares = append(seen.Shares, float32(share))
	}
	return features.Input{Name: target.Name, Role: features.Categorical, Keys: &target.Labels, Seen: seen}
}

// check is one column, read as one input.
type check struct {
	input    *features.Input
	column   *features.Column
	rows     int
	findings []Finding
}

func newCheck(in *features.Input, column *features.Column, rows []int32, trainedOn int) *check {
	c := &check{input: in, column: column, rows: len(rows)}
	unlimited, counts, missing := *in, make([]int, len(in.Seen.Shares)), 0
	unlimited.Range = nil
	var cell features.Cell
	for given, count := range column.Tally(rows) {
		err := unlimited.Encode(given, &cell)
		isUnknown := in.Role == features.Categorical && cell.Key == features.Unknown || in.Role >= features.Set && len(cell.Terms) == 0
		switch {
		case err != nil:
			c.note(Unreadable, given, count)
			continue
		case isUnknown && !given.IsMissing() && given.Text() != "[]" && given.Text() != "{}":
			c.note(UnseenKeys, given, count)
			continue
		case in.Range != nil && !math.IsNaN(cell.Number) && in.Range.Limit(cell.Number) != cell.Number:
			c.note(OutOfRange, given, count)
		case given.IsMissing():
			missing += count
		}
		if len(counts) > 0 {
			counts[in.Seen.Bin(in.Role, &cell)] += count
		}
	}
	if len(counts) > 0 {
		c.compare(counts, missing, trainedOn)
	} else if missing > 0 && in.Role == features.Categorical {
		c.findings = append(c.findings, Finding{Input: in.Name, Kind: MissingValues, Rows: missing})
	}
	return c
}

// note counts some rows, and keeps the first as the example.
func (c *check) note(kind string, example value.Value, rows int) {
	at := slices.IndexFunc(c.findings, func(f Finding) bool { return f.Kind == kind })
	if at < 0 {
		at, c.findings = len(c.findings), append(c.findings, Finding{Input: c.input.Name, Kind: kind, Example: example})
	}
	c.findings[at].Rows += rows
}

// compare looks for drift in the counts of the training histogram's bins. Its rows are those that would have to move.
func (c *check) compare(counts []int, missing, trainedOn int) {
	const leastDistance, deviations = 0.1, 5
	total := 0.0
	for _, count := range counts {
		total += float64(count)
	}
	var distance, chiSquared, most float64
	gained, before := 0, float64(min(max(trainedOn, 1), features.SampledRows))
	for bin, count := range counts {
		was, is := float64(c.input.Seen.Shares[bin]), float64(count)/total
		if distance += math.Abs(is-was) / 2; is-was > most {
			gained, most = bin, is-was
		}
		if pooled := (was*before + is*total) / (before + total); pooled > 0 {
			chiSquared += (is - was) * (is - was) / pooled / (1/before + 1/total)
		}
	}
	freedom := float64(len(counts) - 1)
	// New rows are always later than the old, so a time has not drifted.
	if !(distance >= leastDistance && chiSquared > freedom+deviations*math.Sqrt(2*freedom)) ||
		c.input.Format == features.Moment && gained < len(counts)-1 {
		return
	}
	kind, rows := Drift, int(math.Round(distance*total))
	if gained == len(counts)-1 && missing > 0 {
		kind, rows = MissingValues, missing
	}
	example := fmt.Sprintf("%s: %.0f%% of rows, and %.0f%% in training", c.binName(gained),
		100*float64(counts[gained])/total, 100*c.input.Seen.Shares[gained])
	c.findings = append(c.findings, Finding{c.input.Name, kind, rows, value.String(example)})
}

func (c *check) binName(bin int) string {
	switch seen := &c.input.Seen; {
	case bin == len(seen.Shares)-1:
		return "missing"
	case bin < len(seen.Keys):
		return c.input.Keys.Key(seen.Keys[bin]).Quoted()
	case len(seen.Edges) == 0:
		return "rarer values"
	case bin == 0:
		return fmt.Sprintf("up to %.6g", seen.Edges[0])
	case bin == len(seen.Edges):
		return fmt.Sprintf("above %.6g", seen.Edges[bin-1])
	default:
		return fmt.Sprintf("above %.6g, up to %.6g", seen.Edges[bin-1], seen.Edges[bin])
	}
}

// flaggedShare is the share of the rows that its largest finding has.
func (c *check) flaggedShare() (share float64) {
	for _, f := range c.findings {
		share = max(share, float64(f.Rows)/float64(c.rows))
	}
	return share
}

// findSwaps pairs the inputs whose columns fit each other far better than themselves.
func findSwaps(checks []*check, rows, trainedOn int) map[*check]*check {
	const sampled, mostSuspects, leastShare, better = 2000, 16, 0.03, 3
	sample := numeric.SampleRows(rows, sampled)
	present := slices.DeleteFunc(slices.Clone(checks), func(c *check) bool { return c == nil })
	slices.SortStableFunc(present, func(a, b *check) int { return cmp.Compare(b.flaggedShare(), a.flaggedShare()) })
	present, swaps := present[:min(len(present), mostSuspects)], map[*check]*check{}
	for i, a := range present {
		var partner *check
		least := math.Inf(1)
		for _, b := range present[i+1:] {
			if a.flaggedShare() < leastShare || swaps[a] != nil || swaps[b] != nil {
				continue
			}
			crossed := newCheck(a.input, b.column, sample, trainedOn).flaggedShare() + newCheck(b.input, a.column, sample, trainedOn).flaggedShare()
			if better*crossed < a.flaggedShare()+b.flaggedShare() && crossed < least {
				partner, least = b, crossed
			}
		}
		if partner != nil {
			swaps[a], swaps[partner] = partner, a
		}
	}
	return swaps
}
