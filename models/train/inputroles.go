package train

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

func (p *plan) assignRoles() error {
	columns := p.others()
	if p.task.Recommends() {
		var err error
		if columns, err = p.recommenderInputs(columns); err != nil {
			return err
		}
	}
	useful := false
	for _, column := range columns {
		if _, err := p.table.Column(column.Name); err != nil {
			return err
		}
		assigned, err := features.Assign(p.stats[column], p.rows, p.hint(column))
		if err != nil {
			return err
		}
		if !p.task.Recommends() {
			assigned.FindTime(p.stats[column], p.rows)
		}
		p.inputs, useful = append(p.inputs, assigned), useful || assigned.Role != features.Unused
		p.note(assigned.Note)
	}
	if !useful {
		return errors.New("the source has no input to learn from: each other column is ignored, empty, or categorical and " +
			`never repeats; list ids that are quantities under "numeric"`)
	}
	if !p.task.Recommends() {
		p.inputs = features.Derive(p.inputs, p.rows, sync.OnceValue(p.targetClasses))
	}
	return p.checkTFIDF()
}

// targetClasses has each row's label, or the band of its number.
func (p *plan) targetClasses() []int32 {
	const bands, leastInBand = 5, 10
	numbers, err := features.ReadNumbers(p.target, p.rows, true)
	if p.task == models.Classification || err != nil {
		return new(features.Dictionary).AddColumn(p.target, p.rows)
	}
	edges, classes := numeric.BandEdges(numbers, bands, leastInBand), make([]int32, len(numbers))
	for i, number := range numbers {
		band, _ := slices.BinarySearch(edges, number)
		classes[i] = int32(band)
	}
	return classes
}

func (p *plan) checkTFIDF() error {
	for _, in := range p.inputs {
		if in.Role < features.Set && in.Part == features.Entire && features.IndexFold(p.options.tfidf, in.Column.Name) >= 0 {
			return fmt.Errorf(`option "tfidf": column %q holds no JSON arrays or objects`, in.Column.Name)
		}
	}
	return nil
}
