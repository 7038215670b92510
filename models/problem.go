package models

import (
	"cmp"

	"github.com/fmsql/fmsql/internal/parallel"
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

// HeldOut is what a model would predict for some rows of Data if it had not seen them. Intervals and blends rest on that.
type HeldOut struct {
	Rows []int32
	// Predictions has each row's number, or its probability of each label in turn.
	Predictions []float64
}

// PredictRows adds to held what a model predicts for some rows of Data.
func (p *Problem) PredictRows(model Model, rows []int32, held *HeldOut) error {
	const grain = 128
	width := max(p.Target.Labels.Len(), 1)
	predictions, failures := make([]float64, len(rows)*width), make([]error, len(rows)/grain+1)
	parallel.For(p.Threads, len(rows), grain, func(_, low, high int) {
		scorer, arguments, failure := model.NewScorer(), make([]value.Value, len(p.Inputs.Arguments())), &failures[low/grain]
		var result Result
		for i := low; i < high && *failure == nil; i++ {
			p.Arguments(int(rows[i]), arguments)
			*failure = scorer.Score(arguments, WantPrediction, &result)
			predictions[i*width] = result.Prediction.Float()
			copy(predictions[i*width:], result.Probabilities)
		}
	})
	if err := cmp.Or(failures...); err != nil {
		return err
	}
	held.Rows, held.Predictions = append(held.Rows, rows...), append(held.Predictions, predictions...)
	return nil
}

// Progress is told how far a stage of long work has come. total is 0 where it is not known.
type Progress func(stage string, done, total int)

// TFIDF says whether the user asked for an input to be weighted by TF-IDF, and whether they said at all.
func (p *Problem) TFIDF(input string) (wanted, given bool) {
	return features.IndexFold(p.TFIDFInputs, input) >= 0, p.TFIDFInputs != nil
}
