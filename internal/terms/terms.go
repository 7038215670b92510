// Package terms counts the terms of a text in any script.
package terms

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/fmsql/fmsql/internal/ascii"
)

// longestWord, in bytes, keeps out hashes and encoded data.
const longestWord = 96

// Counter counts the terms of one text after another. A result lasts until the next call, and shares memory with its
// text. The zero Counter is ready.
type Counter struct {
	tally
	folded map[string]string // by spelling, because folding beyond ASCII is costly
}

// Words counts the words of a text, whatever their case. A script without spaces, such as Chinese, gives each pair of
// neighbouring characters, which needs no dictionary and finds most of its words.
func (c *Counter) Words(text string) []Count {
	c.start()
	eachRun(text, func(run string) {
		if !ascii.Only(run) {
			eachRun(c.fold(run), func(run string) { eachWord(run, c.add) })
		} else if len(run) <= longestWord {
			c.add(strings.ToLower(run))
		}
	})
	return c.counts
}

// Pieces counts what lies between the separators, whatever its case. Tags such as "c++" or "new york" stay whole.
func (c *Counter) Pieces(text, separator string) []Count {
	c.start()
	for piece := range strings.SplitSeq(text, separator) {
		if piece = strings.TrimSpace(c.fold(piece)); piece != "" {
			c.add(piece)
		}
	}
	return c.counts
}

func (c *Counter) start() {
	c.reset()
	c.folded = nil
}

// fold makes one spelling of Straße and STRASSE, of composed and decomposed accents, and of full-width letters.
func (c *Counter) fold(text string) string {
	if ascii.Only(text) {
		return strings.ToLower(text)
	}
	folded, known := c.folded[text]
	if !known {
		if c.folded == nil {
			c.folded = map[string]string{}
		}
		folded = norm.NFKC.String(cases.Fold().String(norm.NFKC.String(strings.ToValidUTF8(text, ""))))
		c.folded[text] = folded
	}
	return folded
}

// eachRun visits the runs of letters, digits and marks.
func eachRun(text string, visit func(run string)) {
	start := 0
	for i := 0; i < len(text); {
		c, size := text[i], 1
		inside := (c|0x20)-'a' < 26 || c-'0' < 10
		if c >= utf8.RuneSelf {
			var r rune
			r, size = utf8.DecodeRuneInString(text[i:])
			inside = isCommonHan(r) || unicode.IsLetter(r) || unicode.IsNumber(r) || (i > start && unicode.IsMark(r))
		}
		if !inside {
			if i > start {
				visit(text[start:i])
			}
			start = i + size
		}
		i += size
	}
	if start < len(text) {
		visit(text[start:])
	}
}

// eachWord splits a run where it changes between scripts with spaces and without.
func eachWord(run string, visit func(word string)) {
	for run != "" {
		first, _ := utf8.DecodeRuneInString(run)
		unspaced := isUnspaced(first)
		end := strings.IndexFunc(run, func(r rune) bool { return isUnspaced(r) != unspaced && !isMark(r) })
		if end <= 0 {
			end = len(run)
		}
		if unspaced {
			eachPair(run[:end], visit)
		} else if end <= longestWord {
			visit(run[:end])
		}
		run = run[end:]
	}
}

// eachPair visits each two neighbouring characters with their marks, or a character that stands alone.
func eachPair(run string, visit func(pair string)) {
	first, second := -1, 0
	for i, r := range run {
		if i == 0 || isMark(r) {
			continue
		}
		if first >= 0 {
			visit(run[first:i])
		}
		first, second = second, i
	}
	visit(run[max(first, 0):])
}

func isMark(r rune) bool { return r >= utf8.RuneSelf && !isCommonHan(r) && unicode.IsMark(r) }

func isCommonHan(r rune) bool { return r >= 0x4e00 && r <= 0x9fff }

func isUnspaced(r rune) bool {
	const firstThai = 0x0e00
	return r >= firstThai && (isCommonHan(r) || r == 'ー' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer,
			unicode.Myanmar))
}
