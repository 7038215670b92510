// Package recommend ranks items for users, by a learned blend of parts. Each part is a package below this one.
package recommend

import (
	"context"
	"sync"
	"weak"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/recommend/content"
	"github.com/fmsql/fmsql/models/recommend/contexts"
	"github.com/fmsql/fmsql/models/recommend/ials"
	"github.com/fmsql/fmsql/models/recommend/neighbours"
	"github.com/fmsql/fmsql/models/recommend/part"
	"github.com/fmsql/fmsql/models/recommend/repeats"
	"github.com/fmsql/fmsql/models/recommend/sequence"
	"github.com/fmsql/fmsql/models/recommend/trends"
)

// partTypes names the parts, in the stored form and in the summary.
var partTypes = map[string]func() part.Part{
	alsPart:        func() part.Part { return new(ials.Model) },
	trendsPart:     func() part.Part { return new(trends.Model) },
	repeatsPart:    func() part.Part { return new(repeats.Model) },
	neighboursPart: func() part.Part { return new(neighbours.Unordered) },
	orderedPart:    func() part.Part { return new(neighbours.Ordered) },
	contentPart:    func() part.Part { return new(content.Model) },
	sequencePart:   func() part.Part { return new(sequence.Model) },
}

const (
	alsPart        = "als"
	trendsPart     = "trends"
	repeatsPart    = "repeats"
	neighboursPart = "neighbours"
	orderedPart    = "ordered_neighbours"
	contentPart    = "content"
	sequencePart   = "sequence"
)

// Model is the recommender that fm_train makes. Its score orders items by what someone would choose and like.
type Model struct {
	*models.Description
	// Ratings is nil for bare interactions.
	Ratings Ratings

	// parts begin with implicit ALS, which also says what is similar. Their signals are numbered in order, and the
	// context's lift comes last.
	parts   []namedPart
	context *contexts.Table // nil without one
	blends  [situations]*blend
	// exposure is the share of the places in a list that go to new items.
	exposure float64
	// multiplies says that the context acts as in format 1.
	multiplies bool

	caching sync.Mutex
	cache   weak.Pointer[userCache]
}

type namedPart struct {
	part.Part
	name string
	// Its signals are those from first up to end.
	first, end int
}

// New returns an empty model, for Code to fill. ratings is as empty, or nil.
func New(d *models.Description, ratings Ratings) *Model {
	return &Model{Description: d, Ratings: ratings}
}

func (m *Model) add(name string, p part.Part) {
	first := m.contextSignal()
	m.parts = append(m.parts, namedPart{p, name, first, first + len(p.Signals())})
}

func (m *Model) contextSignal() int {
	if len(m.parts) == 0 {
		return 0
	}
	return m.parts[len(m.parts)-1].end
}

func (m *Model) signals() (signals []part.Signal) {
	for _, p := range m.parts {
		signals = append(signals, p.Signals()...)
	}
	return append(signals, part.Signal{Prior: 0.7})
}

func (m *Model) als() *ials.Model { return m.parts[0].Part.(*ials.Model) }

// Code implements models.Model.
func (m *Model) Code(c *codec.Coder) {
	if c.Version() == 1 {
		c.Object("choices", func() { m.readFormat1(c) })
	} else {
		m.codeRanker(c)
	}
	if m.Ratings != nil {
		c.Object("ratings", func() { m.Ratings.Code(c) })
	}
}

func (m *Model) codeRanker(c *codec.Coder) {
	parts := m.parts
	codec.List(c, "parts", &parts, func(p *namedPart) {
		if c.Text("name", &p.name); c.Reading() && c.Require(partTypes[p.name] != nil, "a part is unknown") {
			p.Part = partTypes[p.name]()
		}
		if c.OK() {
			c.Object("part", func() { p.Code(c, m.Description) })
		}
		if c.Reading() && c.OK() {
			m.add(p.name, p.Part)
		}
	})
	if !c.Require(len(parts) > 0 && parts[0].name == alsPart, "it lacks its first part") {
		return
	}
	m.codeContext(c)
	part.CodeWeight(c, "exposure", &m.exposure)
	c.Bool("multiplies", &m.multiplies)
	for s := range m.blends {
		if c.Reading() {
			m.blends[s] = &blend{}
		}
		c.Object(situationNames[s], func() { m.blends[s].code(c, m.contextSignal()+1) })
	}
}

func (m *Model) codeContext(c *codec.Coder) {
	codec.Optional(c, "context", &m.context, func(t *contexts.Table) {
		t.Code(c, m.Inputs[models.FirstContextInput:], m.Catalog.Items.Len())
	})
}

// Update implements models.Updater. The blend keeps its weights.
func (m *Model) Update(ctx context.Context, change *models.Change) (models.Model, error) {
	next := &Model{Description: change.Description, context: m.context, exposure: m.exposure, multiplies: m.multiplies}
	for _, p := range m.parts {
		next.add(p.name, p.Update(ctx, change))
	}
	for s, b := range m.blends {
		next.blends[s] = &blend{unseen: b.unseen, repeat: b.repeat}
	}
	if change.DescribedItems != nil {
		next.calibrateExposure(change.Threads)
	}
	if m.Ratings != nil {
		next.Ratings = m.Ratings.Updated(ctx, change)
	}
	return next, ctx.Err()
}

// Forget implements models.Forgetter.
func (m *Model) Forget(input int, key int32) {
	for _, p := range m.parts {
		if input < models.FirstContextInput {
			p.Forget(input, key)
		}
	}
	if m.context != nil {
		m.context.Forget(input, key)
	}
	if m.Ratings != nil {
		m.Ratings.Forget(input, key)
	}
}

// Similarities implements models.Similarity. Users and items are alike if the same choices involve them, and the
// keys of a context if they act alike on the ratings.
func (m *Model) Similarities(input int, key int32, dst []float32) error {
	switch {
	case input < models.FirstContextInput:
		m.als().Similarities(input, key, dst)
		return nil
	case m.Ratings != nil:
		return m.Ratings.Similarities(input, key, dst)
	}
	return models.Unsupported(m, "compares users or items, not the keys of its context")
}

// AppendVector implements models.Embedder.
func (m *Model) AppendVector(dst []float32, input int, key int32) ([]float32, error) {
	if input >= models.FirstContextInput {
		return nil, models.Unsupported(m, "has vectors for its users and items, not for the keys of its context")
	}
	return m.als().AppendVector(dst, input, key), nil
}

// Affinities implements models.Audience.
func (m *Model) Affinities(item int32, dst []float32) { m.als().Affinities(item, dst) }

// Formats implements models.Exporter: the ratings, if there are any, come from a plain machine.
func (m *Model) Formats() []string {
	if m.Ratings == nil {
		return nil
	}
	return m.Ratings.Formats()
}

// Export implements models.Exporter.
func (m *Model) Export(format string) (string, error) { return m.Ratings.Export(format) }
