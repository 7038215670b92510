package features

import (
	"encoding/binary"
	"slices"

	"github.com/fmsql/fmsql/value"
)

// packedCells is a list of cells in a quarter of the room of a slice of them, with no pointers for the collector.
type packedCells struct {
	kinds []value.Kind
	// A word is a number's bits, or the place in text of a length, which its bytes follow.
	words []uint64
	text  []byte
}

// append copies a cell, and returns its word.
func (p *packedCells) append(cell value.Value) uint64 {
	word := cell.Bits()
	if !cell.IsNumber() {
		word = uint64(len(p.text))
		p.text = append(binary.AppendUvarint(p.text, uint64(len(cell.Text()))), cell.Text()...)
	}
	p.kinds, p.words = append(p.kinds, cell.Kind), append(p.words, word)
	return word
}

func (p *packedCells) at(i int) value.Value {
	if p.kinds[i] >= value.Text {
		return value.FromParts(p.kinds[i], 0, p.textAt(p.words[i]))
	}
	return value.FromParts(p.kinds[i], p.words[i], "")
}

func (p *packedCells) textAt(word uint64) string {
	length, size := binary.Uvarint(p.text[word:])
	return value.Share(p.text[word+uint64(size):][:length])
}

// clipped shares the cells, and copies them when it first grows.
func (p *packedCells) clipped() packedCells {
	return packedCells{slices.Clip(p.kinds), slices.Clip(p.words), slices.Clip(p.text)}
}

func (p *packedCells) hasMissing() bool {
	for i, kind := range p.kinds {
		if kind != value.Integer && p.at(i).IsMissing() {
			return true
		}
	}
	return false
}
