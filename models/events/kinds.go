package events

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/value"
)

// MaxKinds bounds the kinds of event in a log.
const MaxKinds = 16

// The stems of the usual names for a goal, and for turning against an item.
var (
	goalStems     = strings.Fields("buy bought purchas order transaction sale checkout conver")
	negativeStems = strings.Fields("return refund cancel dislik unlik remov skip hid block reject")
)

// Kinds describes a log's kinds of event. Without any, every event is of kind 0 and a goal.
type Kinds struct {
	KindColumn string
	// Names are in lower case, and ascend. Goals marks the kinds to predict, which alone count as seen.
	Names []string
	Goals []bool
	// Signed says that the column holds quantities, and that those below 0 are returns.
	Signed bool

	negative uint16 // a bit for each kind
}

// returned is the kind of a quantity below 0.
const returned = 1

// SignedKinds are those of a column of quantities.
func SignedKinds(column string) Kinds {
	return Kinds{KindColumn: column, Names: []string{"choice", returned: "return"}, Goals: []bool{true, returned: false}, Signed: true, negative: 1 << returned}
}

// IsGoal reports whether events of a kind are to be predicted.
func (k *Kinds) IsGoal(kind uint8) bool { return k.Goals == nil || k.Goals[kind] }

// IsNegative reports whether a kind's name says that the user turned against the item.
func (k *Kinds) IsNegative(kind uint8) bool { return k.negative>>kind&1 != 0 }

func (k *Kinds) markNegative() {
	for _, kind := range k.Others() {
		if hasStem(k.Names[kind], negativeStems) {
			k.negative |= 1 << kind
		}
	}
}

// Weight is what an event of a kind adds to its pair, for each unit of its quantity. A return or a dislike adds next to
// nothing, so that it does not draw similar items. A nil Log has only goals.
func (l *Log) Weight(kind uint8) float32 {
	const ofNegative = 1. / 16
	if l != nil && l.IsNegative(kind) {
		return ofNegative
	}
	return 1
}

// Weigh multiplies the weights of some rows, which are nil if all are 1, by those of their kinds.
func (l *Log) Weigh(weights []float32, kinds []uint8) []float32 {
	for row, kind := range kinds {
		if l.IsNegative(kind) {
			if weights == nil {
				weights = slices.Repeat([]float32{1}, len(kinds))
			}
			weights[row] *= l.Weight(kind)
		}
	}
	return weights
}

// Goal is the kind of an event that names none.
func (k *Kinds) Goal() uint8 { return uint8(max(slices.Index(k.Goals, true), 0)) }

// Others lists the kinds that are no goal.
func (k *Kinds) Others() (kinds []uint8) {
	for kind, isGoal := range k.Goals {
		if !isGoal {
			kinds = append(kinds, uint8(kind))
		}
	}
	return kinds
}

func hasStem(name string, stems []string) bool {
	return slices.ContainsFunc(features.Words(name), func(word string) bool {
		return slices.ContainsFunc(stems, func(stem string) bool { return strings.HasPrefix(word, stem) })
	})
}

func kindName(cell value.Value) string {
	return strings.ToLower(strings.TrimSpace(features.Canonical(cell).String()))
}

// ReadKind returns the number of a kind.
func (k *Kinds) ReadKind(cell value.Value) (uint8, error) {
	if k.Signed {
		quantity, err := features.ReadNumber(cell, false)
		if quantity < 0 {
			return returned, nil
		}
		return 0, err
	}
	kind := slices.Index(k.Names, kindName(cell))
	if kind < 0 || cell.IsMissing() {
		return 0, fmt.Errorf("%s is none of the kinds of event %q", cell.Quoted(), k.Names)
	}
	return uint8(kind), nil
}

// ReadKinds is ReadKind for some rows.
func (k *Kinds) ReadKinds(column *features.Column, rows []int32) ([]uint8, error) {
	kinds, known := make([]uint8, len(rows)), map[value.Value]uint8{}
	for i, row := range rows {
		cell := column.At(row)
		kind, isKnown := known[cell]
		if !isKnown {
			var err error
			if kind, err = k.ReadKind(cell); err != nil {
				return nil, column.ErrorAt(row, err)
			}
			known[cell] = kind
		}
		kinds[i] = kind
	}
	return kinds, nil
}

// FindKinds lists the kinds in some rows. Without goals, those whose names speak of buying are the goals.
func FindKinds(column *features.Column, rows []int32, goals []value.Value) (Kinds, error) {
	k := Kinds{KindColumn: column.Name}
	var keys features.Dictionary
	keys.AddColumn(column, rows)
	for key := range int32(keys.Len()) {
		k.Names = append(k.Names, kindName(keys.Key(key)))
	}
	if k.Names = slices.Compact(slices.Sorted(slices.Values(k.Names))); len(k.Names) > MaxKinds {
		return k, fmt.Errorf(`option "event": column %q has %d kinds, and the limit is %d`, column.Name, len(k.Names), MaxKinds)
	}
	for _, name := range k.Names {
		k.Goals = append(k.Goals, goals == nil && hasStem(name, goalStems) && !hasStem(name, negativeStems))
	}
	if len(goals) == 1 && !slices.Contains(k.Names, kindName(goals[0])) { // as a summary lists them
		names := strings.Split(goals[0].String(), ", ")
		goals = nil
		for _, name := range names {
			goals = append(goals, value.String(name))
		}
	}
	for _, goal := range goals {
		kind, err := k.ReadKind(goal)
		if err != nil {
			return k, fmt.Errorf(`option "goal": %w`, err)
		}
		k.Goals[kind] = true
	}
	if !slices.Contains(k.Goals, true) {
		return k, fmt.Errorf(`say which of the kinds %q in column %q to predict, as in {"goal":"…"}`, k.Names, column.Name)
	}
	k.markNegative()
	return k, nil
}

func (k *Kinds) code(c *codec.Coder) {
	c.Text("kind_column", &k.KindColumn)
	c.Texts("kinds", &k.Names)
	codec.List(c, "goals", &k.Goals, func(isGoal *bool) { c.Bool("goal", isGoal) })
	c.Bool("signed", &k.Signed)
	if c.Require(len(k.Goals) == len(k.Names) && len(k.Goals) <= MaxKinds && (!k.Signed || len(k.Goals) == returned+1),
		"its kinds of event are inconsistent") && c.Reading() {
		k.markNegative()
	}
}
