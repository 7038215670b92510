package models

import (
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/value"
)

// Problem is what a family trains on. The family adds its settings, notes and curve to the description.
//
// In a recommender, rows are ordered by user and then by item, and repeats are joined: ratings of one item in one
// context average, and the weights of interactions add up (the family damps them). Without context, row i is pair i.
type Problem struct {
	*Description
	// Data has a column for each of Inputs.
	Data *features.Data
	// Y holds the targets of Regression and Recommendation, and Classes the label numbers of Classification.
	Y       []float64
	Classes []int32
	// Weights are above zero, or nil if all are 1.
	Weights []float32
	// Groups numbers the sets of rows that must be held out together, or is nil. Repeats says that each has one target,
	// and so is one case. A table model's identical rows are joined, so Data may have fewer rows than the source.
	Groups  []int32
	Repeats bool
	// Pairs is the catalog's record of who saw what, unpacked. The catalog also has the side features.
	Pairs *Pairs

	Seed    uint64
	Threads int
	// Memory is the option "memory", or 0. See RequireMemory.
	Memory int64
	// Progress is never nil, and may be called from any goroutine.
	Progress Progress

	// Chosen are the settings that the user gave, and TFIDFInputs the option "tfidf".
	Chosen      []Choice
	TFIDFInputs []string
	// RowName says which row of the source a row of Data is, outside a recommender: by its id, if the source has a
	// column of them, and otherwise by its number from 1.
	RowName func(row int) (column string, name value.Value)
	// Arguments fills dst with what a scorer takes for a row of Data, outside a recommender.
	Arguments func(row int, dst []value.Value)
	// JoinedTo has the row of Data for each usable row of the source, or is nil where no copies were joined.
	JoinedTo []int32

	// HeldOut is for the family to set in a regression. If it does not, it is trained again on folds to find out.
	HeldOut HeldOut
}

// Targets has each row's number, or the number of its label.
func (p *Problem) Targets() []float64 {
	if p.Classes == nil {
		return p.Y
	}
	targets := make([]float64, len(p.Classes))
	for row, class := range p.Classes {
		targets[row] = float64(class)
	}
	return targets
}

// Progress is told how far a stage of long work has come. total is 0 where it is not known.
type Progress func(stage string, done, total int)

// TFIDF says whether the user asked for an input to be weighted by TF-IDF, and whether they said at all.
func (p *Problem) TFIDF(input string) (wanted, given bool) {
	return features.IndexFold(p.TFIDFInputs, input) >= 0, p.TFIDFInputs != nil
}
