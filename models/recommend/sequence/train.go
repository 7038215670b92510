package sequence

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/models/recommend/part"
)

// A step learns from so many shards, whatever the number of threads. Each has so many targets, which share their negatives.
const (
	shards    = 8
	targets   = 128
	negatives = 256
)

// FewestEvents is how many it takes to fill a few steps.
const FewestEvents = 4 * shards * targets

// Trainer holds the parameters between rounds of training, so that a round on all events goes on from one on some.
type Trainer struct {
	items   linalg.Dense
	encoder encoder
	// transposed has the encoder's matrices transposed, for the backward pass.
	transposed encoder
	// AdaGrad (Duchi, Hazan and Singer 2011) keeps one sum of squared gradients for each row.
	itemSquares, encoderSquares []float32
	// dropout is a table of random factors, of which each target takes a slice.
	dropout []float32
	random  *rand.Rand
	trained []bool
}

// NewTrainer takes the size of the embeddings from how many events an item has.
func NewTrainer(catalog *models.Catalog, seed uint64) *Trainer {
	const eventsForMore, mostItemsForMore, startLength, masks, dropped = 100, 20_000, 0.3, 1 << 13, 0.2
	factors, items := simd.ProductColumns, catalog.Items.Len()
	if len(catalog.Log.Items) >= eventsForMore*items && items <= mostItemsForMore {
		factors *= 2
	}
	t := &Trainer{
		items: linalg.NewDense(items, factors), encoder: newEncoder(factors), transposed: newEncoder(factors),
		itemSquares: make([]float32, items), dropout: make([]float32, masks+sums*factors),
		random: rand.New(rand.NewPCG(seed, 2)), trained: make([]bool, items),
	}
	t.encoderSquares = make([]float32, t.encoder.Rows())
	t.draw(t.items.Data, startLength/math.Sqrt(float64(factors)))
	t.draw(t.encoder.hidden(), 1/math.Sqrt(float64(factors)))
	for row := range sums * factors {
		decay := float64(decays[row/factors])
		t.encoder.Row(row)[row%factors] = float32(math.Sqrt(1 - decay*decay))
	}
	for i := range t.dropout {
		if t.random.Float64() >= dropped {
			t.dropout[i] = float32(1 / (1 - dropped))
		}
	}
	return t
}

func (t *Trainer) draw(dst []float32, deviation float64) {
	for i := range dst {
		dst[i] = float32(deviation * t.random.NormFloat64())
	}
}

// window is some consecutive targets of one user.
type window struct {
	items     []int32 // all of the user's
	low, high int
}

// Train makes so many passes, over a sample of a very long log, and returns the model so far.
func (t *Trainer) Train(ctx context.Context, data *part.Data, passes float64) (*Model, error) {
	const span, mostOfUser, mostTargetsInPass = 32, 2000, 2_000_000
	log, total := data.Catalog.Log, 0
	var windows []window
	for user := range log.Users() {
		items := log.Items[log.Starts[user]:log.Starts[user+1]]
		items = items[max(len(items)-mostOfUser, 0):]
		for high := len(items); high > 1; high -= span {
			windows, total = append(windows, window{items, max(high-span, 1), high}), total+min(span, high-1)
		}
	}
	steps := int(passes * float64(min(total, mostTargetsInPass)) / (shards * targets))
	sampler, batch := newSampler(data.Catalog.Popularity), make([]*shard, shards)
	for i := range batch {
		batch[i] = newShard(t, sampler)
	}
	var queue []window
	for step := range steps {
		for _, s := range batch {
			s.windows, s.random = s.windows[:0], *rand.NewPCG(t.random.Uint64(), 0)
			for room := targets; room > 0; {
				if len(queue) == 0 {
					queue = slices.Clone(windows)
					t.random.Shuffle(len(queue), func(i, j int) { queue[i], queue[j] = queue[j], queue[i] })
				}
				w := queue[0]
				w.high = min(w.high, w.low+room)
				if s.windows, room, queue[0].low = append(s.windows, w), room-(w.high-w.low), w.high; w.high == queue[0].high {
					queue = queue[1:]
				}
			}
		}
		// The rate falls to zero over the last third.
		t.step(batch, min(1, 3*float32(steps-step)/float32(steps)), data.Threads)
		if data.Progress("learning sequences", step+1, steps); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return t.model(data.Threads), nil
}

func (t *Trainer) step(batch []*shard, schedule float32, threads int) {
	const itemRate, encoderRate = 0.5, 0.3
	e, to := t.encoder, t.transposed
	from, into := [...][]float32{e.mix(), e.hidden(), e.output()}, [...][]float32{to.mix(), to.hidden(), to.output()}
	parallel.For(threads, len(from), 1, func(_, i, _ int) { transpose(into[i], from[i], e.Columns) })
	parallel.For(threads, shards, 1, func(_, i, _ int) { batch[i].differentiate() })
	// Each row belongs to one thread, which takes the shards in order. So the threads change no bit.
	parallel.For(threads, threads, 1, func(_, owner, _ int) {
		const together = 16 // rows whose sums of squares share a cache line
		for _, s := range batch {
			for i, item := range s.touched {
				if item != features.Unknown && int(item)/together%threads == owner {
					t.trained[item] = true
					descend(t.items.Row(int(item)), s.itemGradients[i*e.Columns:][:e.Columns], &t.itemSquares[item], schedule*itemRate)
				}
			}
		}
		for row := owner * e.Rows() / threads; row < (owner+1)*e.Rows()/threads; row++ {
			gradient := batch[0].gradient.Row(row)
			for _, s := range batch[1:] {
				simd.Axpy(1, s.gradient.Row(row), gradient)
			}
			descend(e.Row(row), gradient, &t.encoderSquares[row], schedule*encoderRate)
		}
	})
}

func descend(row, gradient []float32, squares *float32, rate float32) {
	*squares += simd.Dot(gradient, gradient)
	simd.Axpy(-rate/float32(math.Sqrt(float64(*squares+1))), gradient, row)
}

func transpose(dst, matrix []float32, width int) {
	const block = 16
	rows := len(matrix) / width
	for first := 0; first < rows; first += block {
		for j := range width {
			column, from := dst[j*rows+first:][:block], matrix[first*width+j:]
			for i := range column {
				column[i] = from[i*width]
			}
		}
	}
}

func (t *Trainer) model(threads int) *Model {
	m := &Model{part.Quantize(t.items, threads), encoder{t.encoder.Clone(), t.encoder.decays}}
	for i, x := range m.encoder.Data {
		m.encoder.Data[i] = part.Bounded(x)
	}
	for item, isTrained := range t.trained {
		if !isTrained {
			m.items.Set(int32(item), make([]float32, t.items.Columns))
		}
	}
	return m
}
