package sqlext

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

var _ = table(Function{
	Signature: "ml_predict_rows(name, source [, id_column])",
	Columns:   []string{"id", "prediction", "score"},
	Text: "Scores every row of a source, on all cores. Its columns are matched to the model's inputs by name, and " +
		"others are ignored, which suits wide tables. `id` is the value of `id_column`, or else the row's number from 1.",
	Example: "SELECT id, round(prediction, 1) AS stars\n" +
		"FROM ml_predict_rows('taste', 'SELECT * FROM ratings WHERE user_id = 1', 'movie_id') LIMIT 3;",
}, bridge.Table{Access: bridge.Direct, NewCursor: func() bridge.Cursor { return &predictedRows{} }})

const predictedColumns = 3

type predictedRows struct {
	model   *openModel
	source  *source
	width   int
	places  []int // of each input among the source's columns
	idPlace int
	want    models.Want
	workers []rowWorker

	scored      int
	cells, rest []value.Value
}

type rowWorker struct {
	scorer models.Scorer
	inputs []value.Value
	result models.Result
}

func (c *predictedRows) Start(call *bridge.Call, request *bridge.Request) (err error) {
	c.Close()
	*c = predictedRows{idPlace: -1, workers: make([]rowWorker, runtime.GOMAXPROCS(0))}
	if request.Reads(1) {
		c.want |= models.WantPrediction
	}
	if request.Reads(2) {
		c.want |= models.WantScore
	}
	if c.model, err = lookUp(call, request.Args[0]); err != nil {
		return err
	}
	if c.source, err = openSource(call.Conn, request.Args[1]); err != nil {
		return err
	}
	first, err := c.source.nextBatch()
	if err != nil {
		return err
	}
	columns := c.source.Columns()
	c.width = len(columns)
	if c.places, err = c.model.description.MatchColumns(columns); err != nil {
		return c.model.wrap(err)
	}
	if id := request.Args[2]; id.Kind != value.Null {
		if c.idPlace, err = features.FindColumn(columns, id.String()); err != nil {
			return fmt.Errorf("the id column: %w", err)
		}
	}
	return c.score(first)
}

func (c *predictedRows) Next(row []value.Value) (bool, error) {
	if len(c.rest) == 0 {
		batch, err := c.source.nextBatch()
		if batch == nil {
			return false, err
		}
		if err := c.score(batch); err != nil {
			return false, err
		}
	}
	c.rest = c.rest[copy(row, c.rest):]
	return true, nil
}

func (c *predictedRows) score(batch []value.Value) error {
	const parts, fewest = 8, 8
	rows := len(batch) / c.width
	c.cells = slices.Grow(c.cells[:0], rows*predictedColumns)[:rows*predictedColumns]
	grain := max(fewest, rows/parts+1)
	var failures [parts]error
	parallel.For(len(c.workers), rows, grain, func(worker, low, high int) {
		for row := low; row < high && failures[low/grain] == nil; row++ {
			failures[low/grain] = c.scoreRow(&c.workers[worker], row, batch[row*c.width:])
		}
	})
	c.rest, c.scored = c.cells, c.scored+rows
	return c.model.wrap(cmp.Or(failures[:]...))
}

func (c *predictedRows) scoreRow(w *rowWorker, row int, cells []value.Value) error {
	if w.scorer == nil {
		w.scorer, w.inputs = c.model.NewScorer(), make([]value.Value, len(c.places))
	}
	for i, place := range c.places {
		if place >= 0 {
			w.inputs[i] = cells[place]
		}
	}
	if err := w.scorer.Score(w.inputs, cmp.Or(c.want, models.WantScore), &w.result); err != nil {
		return fmt.Errorf("row %d: %w", c.scored+row+1, err)
	}
	out := c.cells[row*predictedColumns:]
	out[0], out[1], out[2] = value.Int(int64(c.scored+row+1)), w.result.Prediction, value.Float(w.result.Score)
	if c.idPlace >= 0 {
		out[0] = cells[c.idPlace]
	}
	return nil
}

func (c *predictedRows) Close() {
	if c.source != nil {
		_ = c.source.Close() // a query that only reads has reported its failures row by row
	}
}
