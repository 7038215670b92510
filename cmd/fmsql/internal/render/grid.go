package render

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"unicode/utf8"

	"github.com/fmsql/fmsql/value"
)

// grid lines columns up as sqlite3's box, table, markdown and column modes do: one character counts as one cell.
type grid struct {
	frame
	format    Format
	names     []string
	folders   []folder
	blocks    [][]byte // each row's cells, as a length and its text
	multiline bool
	scratch   []byte
	cells     []string
}

func newGrid(w *bufio.Writer, format Format, columns []string) *grid {
	g := &grid{frame: frame{border: borderOf(format.Mode), w: w}, format: format, cells: make([]string, len(columns))}
	for i, name := range columns {
		fold := folder{limit: format.Wrap, atWords: format.WordWrap, width: func(rune) int { return 1 }}
		fixed := max(g.fixedWidth(i), -g.fixedWidth(i))
		if fixed > 0 {
			fold.limit = fixed
		}
		name, _ = fold.cut(name)
		g.names, g.folders = append(g.names, name), append(g.folders, fold)
		g.widths = append(g.widths, max(fixed, utf8.RuneCountInString(name)))
	}
	return g
}

func (g *grid) fixedWidth(column int) int {
	if column < len(g.format.Widths) {
		return g.format.Widths[column]
	}
	return 0
}

func (g *grid) Row(row []value.Value) error {
	const blockSize = 1 << 16
	if n := len(g.blocks); n == 0 || len(g.blocks[n-1]) > blockSize-blockSize/16 {
		g.blocks = append(g.blocks, make([]byte, 0, blockSize))
	}
	block := &g.blocks[len(g.blocks)-1]
	for i, cell := range row {
		g.scratch = g.spell(g.scratch[:0], cell)
		*block = append(binary.AppendUvarint(*block, uint64(len(g.scratch))), g.scratch...)
		if cell.IsNumber() && (g.folders[i].limit == 0 || len(g.scratch) <= g.folders[i].limit) {
			g.widths[i] = max(g.widths[i], len(g.scratch))
			continue
		}
		for rest := string(g.scratch); rest != ""; {
			var line string
			line, rest = g.folders[i].cut(rest)
			g.widths[i] = max(g.widths[i], utf8.RuneCountInString(line))
			g.multiline = g.multiline || rest != ""
		}
	}
	return nil
}

func (g *grid) spell(dst []byte, cell value.Value) []byte {
	switch {
	case !g.format.Quoted || cell.IsNumber():
		return g.format.appendText(dst, cell)
	case cell.Kind == value.Blob:
		return bytes.ToLower(appendQuoteMode(dst, cell))
	default:
		return appendQuoteMode(dst, cell)
	}
}

func (g *grid) Close() error {
	if len(g.blocks) == 0 {
		return nil
	}
	g.drawHeader()
	begun := false
	for _, block := range g.blocks {
		text := string(block)
		for at := 0; at < len(block); begun = true {
			for i := range g.cells {
				size, skip := binary.Uvarint(block[at:])
				at += skip + int(size)
				g.cells[i] = text[at-int(size) : at]
			}
			if begun && g.multiline {
				g.drawDivider()
			}
			g.drawRow()
		}
	}
	g.rule(g.bottom)
	return g.err()
}

func (g *grid) drawHeader() {
	if g.format.Mode == Column && !g.format.Headers {
		return
	}
	g.rule(g.top)
	for i, name := range g.names {
		align := centre
		if g.format.Mode == Column {
			align = g.alignment(i)
		}
		g.cell(i, name, utf8.RuneCountInString(name), align)
	}
	g.rule(g.header)
}

func (g *grid) drawDivider() {
	if g.format.Mode == Column {
		g.write("\n")
	}
	g.rule(g.divider)
}

func (g *grid) drawRow() {
	for more := true; more; {
		more = false
		for i, text := range g.cells {
			var line string
			line, g.cells[i] = g.folders[i].cut(text)
			g.cell(i, line, utf8.RuneCountInString(line), g.alignment(i))
			more = more || g.cells[i] != ""
		}
	}
}

func (g *grid) alignment(column int) alignment {
	if g.fixedWidth(column) < 0 {
		return right
	}
	return left
}
