package render

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fmsql/fmsql/internal/jsonvalue"
)

// Fact is one entry of a model's summary, in words.
type Fact struct {
	Name  string
	Lines []string
}

// ParseSummary reads the JSON that training returns, and reports whether text is such a summary.
func ParseSummary(text string) ([]Fact, bool) {
	summary, valid := jsonvalue.Parse(text)
	if !valid || !summary.IsObject() || !summary.Get("family").Exists() || !summary.Get("task").Exists() {
		return nil, false
	}
	var facts []Fact
	for name, content := range summary.ForEach {
		if lines := factLines(content); len(lines) > 0 {
			facts = append(facts, Fact{Name: strings.ReplaceAll(name.Str, "_", " "), Lines: lines})
		}
	}
	return facts, true
}

// factLines gives each sentence or record of a list its own line, and says anything else in one.
func factLines(content gjson.Result) []string {
	if first := content.Get("0"); content.IsArray() && (first.IsObject() || strings.Contains(first.Str, " ")) {
		return mapped(content.Array(), phrase)
	}
	if text := phrase(content); text != "" {
		return []string{text}
	}
	return nil
}

func phrase(content gjson.Result) string {
	switch {
	case content.Type == gjson.Number && strings.ContainsAny(content.Raw, ".eE"):
		return strconv.FormatFloat(content.Num, 'g', briefDigits, 64)
	case content.Type != gjson.JSON:
		return content.String()
	}
	var parts []string
	for name, inner := range content.ForEach {
		text := phrase(inner)
		switch {
		case text == "":
			continue
		case inner.Type == gjson.JSON:
			text = "(" + text + ")"
		}
		if content.IsObject() {
			text = name.Str + ": " + text
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, ", ")
}

func (f *fitted) drawSummary(facts []Fact) {
	const mostLines = 20
	indent := 0
	for _, fact := range facts {
		indent = max(indent, widestLine(Tame(fact.Name))+2)
	}
	for _, fact := range facts {
		lines := Wrap(Tame(strings.Join(fact.Lines, "\n")), max(f.screen.Width-indent, narrowest))
		if f.maxRows > 0 && len(lines) > mostLines {
			lines = append(lines[:mostLines], ellipsis+" (see .maxrows)")
		}
		label := Tame(fact.Name)
		for _, line := range lines {
			f.write(f.screen.Paint(Bold, label) + strings.Repeat(" ", indent-widestLine(label)) + line + "\n")
			label = ""
		}
	}
}

// Wrap breaks text between words into lines of at most width cells.
func Wrap(text string, width int) (lines []string) {
	for fold := screenFolder(width); text != ""; {
		var line string
		line, text = fold.cut(text)
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return lines
}
