package shell

import (
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"
)

// scrollMargin keeps a free row below the input, without which the editor draws over itself at the foot of the screen.
// The editor's own remedy, asking the terminal where the cursor is, drops keys that arrive with the answer.
type scrollMargin struct {
	out       *output
	rows      int // known to exist below the prompt's
	cursorRow int // as last drawn, from the prompt's
}

func (m *scrollMargin) keepBelow(input []rune, cursor int) {
	width := m.out.screen().Width
	lastRow := func(text []rune) (row int) {
		for line := range strings.SplitSeq(strings.ReplaceAll(string(text), "\t", "     "), "\n") {
			row += 1 + (len(prompt)+runewidth.StringWidth(line))/width
		}
		return row - 1
	}
	// The second row is for a completion, which is drawn before it is part of the input.
	if needed := lastRow(input) + 2; needed > m.rows {
		down := needed - m.cursorRow
		fmt.Fprintf(m.out.terminal, "%s\x1b[%dA", strings.Repeat("\x1bD", down), down)
		m.rows = needed
	}
	m.cursorRow = lastRow(input[:min(cursor, len(input))])
}
