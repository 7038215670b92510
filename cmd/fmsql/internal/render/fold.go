package render

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const tabStop = 8

// folder breaks a cell's text into lines.
type folder struct {
	limit   int // the widest line, or 0
	atWords bool
	width   func(rune) int
}

// cut returns the first line of text, with its tabs spread, and the rest. Every control character ends a line.
func (f folder) cut(text string) (line, rest string) {
	end := 0
	for end < len(text) && text[end]-' ' < utf8.RuneSelf-' ' && (end < f.limit || f.limit == 0) {
		end++
	}
	if end == len(text) {
		return text, ""
	}
	used := end
	for end < len(text) && (text[end] >= ' ' || text[end] == '\t') {
		c, size := utf8.DecodeRuneInString(text[end:])
		if f.limit > 0 && end > 0 && used+f.width(c) > f.limit {
			break
		}
		end, used = end+size, f.advance(used, c)
	}
	line, rest = text[:end], text[end:]
	switch {
	case strings.HasPrefix(rest, "\r\n"):
		rest = rest[2:]
	case rest != "" && rest[0] < ' ':
		rest = rest[1:]
	case rest != "" && f.atWords:
		if at := wordBreak(text, end); at > 0 {
			line, rest = text[:at], strings.TrimLeft(text[at:], " ")
		}
	}
	return f.spread(line), rest
}

// advance is the width of a line after one more character.
func (f folder) advance(used int, c rune) int {
	if c != '\t' {
		return used + f.width(c)
	}
	if used += tabStop - used%tabStop; f.limit > 0 {
		return min(used, f.limit)
	}
	return used
}

func (f folder) spread(line string) string {
	if !strings.Contains(line, "\t") {
		return line
	}
	var spread strings.Builder
	for piece := range strings.SplitAfterSeq(line, "\t") {
		piece, tabbed := strings.CutSuffix(piece, "\t")
		spread.WriteString(piece)
		if used := f.measure(spread.String()); tabbed {
			spread.WriteString(strings.Repeat(" ", max(f.advance(used, '\t')-used, 0)))
		}
	}
	return spread.String()
}

func (f folder) measure(line string) (width int) {
	for _, c := range line {
		if c < utf8.RuneSelf {
			width++
		} else {
			width += f.width(c)
		}
	}
	return width
}

// wordBreak finds a place in the second half of text[:end]: after a space, or else at the edge of a word.
func wordBreak(text string, end int) int {
	if at := strings.LastIndexAny(text[:end], " \t") + 1; at > end/2 {
		return at
	}
	inWord := func(c byte) bool { return c < utf8.RuneSelf && (unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))) }
	for at := end; at > end/2; at-- {
		if inWord(text[at-1]) != inWord(text[at]) && utf8.RuneStart(text[at]) {
			return at
		}
	}
	return 0
}
