// Package terms counts the terms of a text in any script.
package terms

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fmsql/fmsql/internal/ascii"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// longestWord, in bytes, keeps out hashes and encoded data.
const longestWord = 96

// Count is a term, and how often it occurs.
type Count struct {
	Term  string
	Times int
}

// tally counts terms in the order in which they first occur.
type tally struct {
	counts []Count
	places map[string]int
}

// newTally makes room for a guess at the number of terms, which a long text overstates.
func newTally(terms int) *tally {
	terms = min(terms, 1<<10)
	return &tally{counts: make([]Count, 0, terms), places: make(map[string]int, terms)}
}

func (t *tally) add(term string, times int) {
	if place, ok := t.places[term]; ok {
		t.counts[place].Times += times
		return
	}
	t.places[term] = len(t.counts)
	t.counts = append(t.counts, Count{term, times})
}

// Words counts the words of a text, whatever their case. A script without spaces, such as Chinese, gives each pair of
// neighbouring characters, which needs no dictionary and finds most of its words.
func Words(text string) []Count {
	// Folding is the costly step, so it is done once for each spelling.
	spellings := newTally(len(text) / 6)
	eachRun(text, func(run string) { spellings.add(run, 1) })
	words := newTally(len(spellings.counts))
	for _, spelling := range spellings.counts {
		eachRun(fold(spelling.Term), func(run string) {
			eachWord(run, func(word string) { words.add(word, spelling.Times) })
		})
	}
	return words.counts
}

// Pieces counts what lies between the separators, whatever its case. Tags such as "c++" or "new york" stay whole.
func Pieces(text, separator string) []Count {
	spellings := newTally(len(text) / 16)
	for piece := range strings.SplitSeq(text, separator) {
		spellings.add(piece, 1)
	}
	pieces := newTally(len(spellings.counts))
	for _, spelling := range spellings.counts {
		if piece := strings.TrimSpace(fold(spelling.Term)); piece != "" {
			pieces.add(piece, spelling.Times)
		}
	}
	return pieces.counts
}

// fold makes one spelling of Straße and STRASSE, of composed and decomposed accents, and of full-width letters.
func fold(text string) string {
	if ascii.Only(text) {
		return strings.ToLower(text)
	}
	return norm.NFKC.String(cases.Fold().String(norm.NFKC.String(strings.ToValidUTF8(text, ""))))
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
