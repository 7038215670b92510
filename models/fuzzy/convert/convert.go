// Package convert translates between FCL and the formats of other fuzzy toolboxes: MATLAB's FIS and fuzzylite's FLL.
// Reading makes FCL text, so that there is one parser and one stored form.
package convert

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/fmsql/fmsql/internal/suggest"
	"github.com/fmsql/fmsql/models/fuzzy/fcl"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// pattern compiles on first use, which keeps that out of a program's start.
func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

var firstLine = pattern(
	`^(?:[\s\x{FEFF}]|(?:#|%|//)[^\r\n]*[\r\n])*(?:(\[System\])|(?:Engine|InputVariable|OutputVariable)\s*:)`)

// Reader returns the function that reads a text, or nil if it is neither FIS nor FLL.
func Reader(text string) func(string) (*fcl.Document, error) {
	switch match := firstLine().FindStringSubmatch(text); {
	case match == nil:
		return nil
	case match[1] != "":
		return ReadFIS
	default:
		return ReadFLL
	}
}

// name is one meaning in the three languages.
type name[T comparable] struct {
	value         T
	fcl, fll, fis string
}

var andNames = []name[rules.Norm]{
	{rules.Minimum, "MIN", "Minimum", "min"}, {rules.Product, "PROD", "AlgebraicProduct", "prod"},
	{rules.Product, "PROD", "AlgebraicProduct", "algebraic_product"},
	{rules.BoundedDifference, "BDIF", "BoundedDifference", "bounded_difference"},
	{rules.DrasticProduct, "DPROD", "DrasticProduct", "drastic_product"},
	{rules.EinsteinProduct, "EPROD", "EinsteinProduct", "einstein_product"},
	{rules.HamacherProduct, "HPROD", "HamacherProduct", "hamacher_product"},
	{rules.NilpotentMinimum, "NMIN", "NilpotentMinimum", "nilpotent_minimum"}, {rules.Unstated, "NONE", "none", ""},
}

var orNames = []name[rules.Norm]{
	{rules.Maximum, "MAX", "Maximum", "max"}, {rules.AlgebraicSum, "ASUM", "AlgebraicSum", "probor"},
	{rules.AlgebraicSum, "ASUM", "AlgebraicSum", "algebraic_sum"}, {rules.Sum, "SUM", "UnboundedSum", "sum"},
	{rules.BoundedSum, "BSUM", "BoundedSum", "bounded_sum"}, {rules.BoundedSum, "NSUM", "NormalizedSum", "normalized_sum"},
	{rules.DrasticSum, "DSUM", "DrasticSum", "drastic_sum"}, {rules.EinsteinSum, "ESUM", "EinsteinSum", "einstein_sum"},
	{rules.HamacherSum, "HSUM", "HamacherSum", "hamacher_sum"},
	{rules.NilpotentMaximum, "NMAX", "NilpotentMaximum", "nilpotent_maximum"}, {rules.Unstated, "NONE", "none", ""},
}

var methodNames = []name[rules.Method]{
	{rules.Centroid, "COG", "Centroid", "centroid"}, {rules.Bisector, "COA", "Bisector", "bisector"},
	{rules.LeftMax, "LM", "SmallestOfMaximum", "som"}, {rules.RightMax, "RM", "LargestOfMaximum", "lom"},
	{rules.MeanMax, "MM", "MeanOfMaximum", "mom"}, {rules.FirstPlateau, "MM", "MeanOfMaximum", "mom"},
	{rules.WeightedAverage, "COGS", "WeightedAverage", "wtaver"}, {rules.WeightedSum, "COGSS", "WeightedSum", "wtsum"},
	{rules.Centroid, "NONE", "none", ""},
}

// shape has the name that FLL and FCL share, that of FIS, and for each parameter in FIS its place in the others.
type shape struct {
	rules.Shape
	fll, fis string
	order    []int
}

var shapes = []shape{
	{rules.Triangle, "Triangle", "trimf", []int{0, 1, 2}}, {rules.Trapezoid, "Trapezoid", "trapmf", []int{0, 1, 2, 3}},
	{rules.Rectangle, "Rectangle", "rectmf", []int{0, 1}}, {rules.Ramp, "Ramp", "rampmf", []int{0, 1}},
	{rules.Ramp, "Ramp", "linsmf", []int{0, 1}}, {rules.Ramp, "Ramp", "linzmf", []int{1, 0}},
	{rules.Binary, "Binary", "binarymf", []int{0, 1}}, {rules.Gaussian, "Gaussian", "gaussmf", []int{1, 0}},
	{rules.GaussianProduct, "GaussianProduct", "gauss2mf", []int{1, 0, 3, 2}},
	{rules.Bell, "Bell", "gbellmf", []int{1, 2, 0}}, {rules.Sigmoid, "Sigmoid", "sigmf", []int{1, 0}},
	{rules.SigmoidDifference, "SigmoidDifference", "dsigmf", []int{1, 0, 2, 3}},
	{rules.SigmoidProduct, "SigmoidProduct", "psigmf", []int{1, 0, 2, 3}},
	{rules.SShape, "SShape", "smf", []int{0, 1}}, {rules.ZShape, "ZShape", "zmf", []int{0, 1}},
	{rules.PiShape, "PiShape", "pimf", []int{0, 1, 2, 3}}, {rules.Cosine, "Cosine", "cosinemf", []int{0, 1}},
	{rules.Spike, "Spike", "spikemf", []int{0, 1}}, {rules.Concave, "Concave", "concavemf", []int{0, 1}},
	{rules.Points, "Discrete", "discretemf", nil}, {rules.Singletons, "Constant", "constant", []int{0}},
	{rules.Computed, "Linear", "linear", nil}, {rules.Curve, "Function", "function", nil},
}

// hedgeCodes are the hundredths that FIS adds to a term's number.
var hedgeCodes = map[int][]rules.Hedge{
	0: nil, 1: {rules.Seldom}, 5: {rules.Somewhat}, 20: {rules.Very}, 30: {rules.Extremely}, 40: {rules.Very, rules.Very},
}

const anyCode = 99

const notEnabled = "a variable that is not enabled cannot be read; take it out, with its conditions"

// field is a piece of a line, without the space around it.
type field struct {
	text string
	fcl.Origin
}

// lines cuts a text into its lines that are not blank, without their comments.
func lines(text string, comment *regexp.Regexp) (fields []field) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\uFEFF", "").Replace(text)
	for i, line := range strings.Split(text, "\n") {
		whole := field{comment.ReplaceAllString(line, "$1"), fcl.Origin{Line: i + 1, Column: 1}}
		if whole = whole.slice(0, len(whole.text)); whole.text != "" {
			fields = append(fields, whole)
		}
	}
	return fields
}

func (f field) slice(from, to int) field {
	text := strings.TrimLeftFunc(f.text[from:to], unicode.IsSpace)
	f.Column += utf8.RuneCountInString(f.text[:to-len(text)])
	return field{strings.TrimRightFunc(text, unicode.IsSpace), f.Origin}
}

// cut divides a field at the first of some characters. Without one, the second part is empty.
func (f field) cut(characters string) (before, after field) {
	at := strings.IndexAny(f.text, characters)
	if at < 0 {
		return f, f.slice(len(f.text), len(f.text))
	}
	return f.slice(0, at), f.slice(at+1, len(f.text))
}

// split is cut, where the character must be there.
func (f field) split(character, form string) (before, after field) {
	if !strings.Contains(f.text, character) {
		f.fail("expected %s, found %.60q", form, f.text)
	}
	return f.cut(character)
}

// multipleOfPi is what people write for an angle, since MATLAB evaluates the numbers in its files.
var multipleOfPi = pattern(`^([-+]?)(?:(\d+\.?\d*)\*)?pi(?:/(\d+\.?\d*))?$`)

func (f field) numbers() (numbers []float64) {
	for word := (field{}); f.text != ""; {
		if word, f = f.cut(" \t,"); word.text == "" {
			continue
		}
		x, err := strconv.ParseFloat(strings.Replace(word.text, "-nan", "nan", 1), 64)
		if parts := multipleOfPi().FindStringSubmatch(word.text); parts != nil {
			factor, _ := strconv.ParseFloat(parts[1]+cmp.Or(parts[2], "1"), 64)
			divisor, _ := strconv.ParseFloat(cmp.Or(parts[3], "1"), 64)
			x = factor * math.Pi / divisor
		} else if err != nil {
			word.fail("expected a number, found %.60q", word.text)
		}
		numbers = append(numbers, x)
	}
	return numbers
}

// exactly reads so many numbers.
func (f field) exactly(count int) []float64 {
	numbers := f.numbers()
	if len(numbers) != count {
		f.fail("expected %d numbers, found %d", count, len(numbers))
	}
	return numbers
}

// among is the place of the field among some words.
func (f field) among(what string, words ...string) int {
	place := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, f.text) })
	if place < 0 {
		known := slices.DeleteFunc(slices.Compact(words), func(word string) bool { return word == "" })
		f.fail("expected %s, found %.60q%s", what, f.text, suggest.Hint(f.text, known))
	}
	return place
}

// fail unwinds a reader as a panic of *fcl.Error, which fcl.Catch returns.
func (f field) fail(format string, args ...any) {
	panic(&fcl.Error{Origin: f.Origin, Message: fmt.Sprintf(format, args...)})
}

// inFCL translates a name of FIS or else of FLL.
func inFCL[T comparable](f field, names []name[T], ofFIS bool) string {
	words := make([]string, len(names))
	for i, n := range names {
		if words[i] = n.fll; ofFIS {
			words[i] = n.fis
		}
	}
	return names[f.among("an operator or a method", words...)].fcl
}

func nameOf[T comparable](value T, names []name[T]) name[T] {
	return names[slices.IndexFunc(names, func(n name[T]) bool { return n.value == value })]
}

func numbersText(numbers ...float64) string {
	words := make([]string, len(numbers))
	for i, x := range numbers {
		words[i] = rules.NumberText(x)
	}
	return strings.Join(words, " ")
}

// declare writes the declarations of some variables.
func declare(a *fcl.Assembly, section string, names []field) {
	a.Add(fcl.Origin{Line: 1, Column: 1}, "%s\n", section)
	for _, name := range names {
		a.Add(name.Origin, "  %s : REAL;\n", rules.Quote(name.text))
	}
	a.Add(fcl.Origin{Line: 1, Column: 1}, "END_VAR\n\n")
}
