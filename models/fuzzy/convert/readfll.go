package convert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/models/fuzzy/fcl"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

var fllComment = pattern(`#.*`)

// section is a heading, with the keys and values below it.
type section struct {
	kind, name field
	entries    [][2]field
}

// ReadFLL reads the FuzzyLite Language.
func ReadFLL(text string) (document *fcl.Document, err error) {
	defer fcl.Catch(&err)
	sections := []section{{kind: field{text: "Engine"}, name: field{Origin: fcl.Origin{Line: 1, Column: 1}}}}
	names := map[string][]field{}
	for _, line := range lines(text, fllComment()) {
		switch key, value := line.split(":", "a key, a colon and a value"); key.text {
		case "Engine":
			sections[0].name = value
		case "InputVariable", "OutputVariable", "RuleBlock":
			sections, names[key.text] = append(sections, section{kind: key, name: value}), append(names[key.text], value)
		default:
			last := &sections[len(sections)-1]
			last.entries = append(last.entries, [2]field{key, value})
		}
	}
	var r fllReader
	head := sections[0].name
	r.Add(head.Origin, "FUNCTION_BLOCK %s\n", rules.Quote(head.text))
	r.entries(&sections[0], "description")
	r.Add(head.Origin, "\n")
	declare(&r.Assembly, "VAR_INPUT", names["InputVariable"])
	declare(&r.Assembly, "VAR_OUTPUT", names["OutputVariable"])
	for i := range sections[1:] {
		r.section(&sections[i+1])
	}
	if len(names["InputVariable"]) == 0 || r.mayMislead {
		r.Add(head.Origin, "OPTION DIALECT : fuzzylite; END_OPTION\n")
	}
	r.Add(head.Origin, "END_FUNCTION_BLOCK\n")
	if document, err = r.Parse(); err == nil {
		document.Notes = append(document.Notes, r.notes...)
	}
	return document, err
}

type fllReader struct {
	fcl.Assembly
	rules      int
	terms      map[string]bool // of the last variable
	notes      []string
	mayMislead bool // an input has no range, by which FCL shows its dialect
}

func (r *fllReader) section(s *section) {
	has := func(key, value string) bool {
		return slices.ContainsFunc(s.entries, func(e [2]field) bool {
			return e[0].text == key && strings.HasPrefix(e[1].text, value)
		})
	}
	block, keys := "FUZZIFY", []string{"description", "enabled", "range", "lock-range", "term"}
	switch s.kind.text {
	case "InputVariable":
		r.mayMislead = r.mayMislead || !has("range", "")
	case "OutputVariable":
		block = "DEFUZZIFY"
		keys = append(keys, "aggregation", "accumulation", "defuzzifier", "default", "lock-previous", "lock-valid")
	default:
		block, keys = "RULEBLOCK", append(keys[:2], "conjunction", "disjunction", "implication", "activation", "rule")
		if has("enabled", "false") {
			r.notes = append(r.notes, fmt.Sprintf("the rule block on line %d is not enabled, and is left out", s.kind.Line))
			return
		}
	}
	if s.name.text == "" && block == "RULEBLOCK" {
		r.Add(s.kind.Origin, "RULEBLOCK\n")
	} else {
		r.Add(s.name.Origin, "%s %s\n", block, rules.Quote(s.name.text))
	}
	r.terms = map[string]bool{}
	r.entries(s, keys...)
	r.Add(s.kind.Origin, "END_%s\n\n", block)
}

func (r *fllReader) entries(s *section, keys ...string) {
	for _, entry := range s.entries {
		value := entry[1]
		add := func(format string, args ...any) { r.Add(value.Origin, "  "+format+"\n", args...) }
		isTrue := func() bool { return value.among("true or false", "false", "true") == 1 }
		switch keys[entry[0].among("a key of "+s.kind.text, keys...)] {
		case "description":
			add("// %s", value.text)
		case "enabled":
			if !isTrue() {
				value.fail(notEnabled)
			}
		case "range":
			ends := value.exactly(2)
			add("RANGE := (%s .. %s);", numbersText(ends[0]), numbersText(ends[1]))
		case "lock-range":
			if isTrue() {
				add("LOCK : RANGE;")
			}
		case "lock-previous", "lock-valid":
			if isTrue() {
				add("DEFAULT := NC;")
			}
		case "default":
			add("DEFAULT := %s;", numbersText(value.exactly(1)...))
		case "aggregation", "accumulation":
			add("ACCU : %s;", inFCL(value, orNames, false))
		case "defuzzifier": // its resolution is not needed
			method, _ := value.cut(" \t")
			add("METHOD : %s;", inFCL(method, methodNames, false))
		case "conjunction":
			add("AND : %s;", inFCL(value, andNames, false))
		case "disjunction":
			add("OR : %s;", inFCL(value, orNames, false))
		case "implication":
			add("ACT : %s;", inFCL(value, andNames, false))
		case "activation": // before version 6 that was the implication
			if slices.ContainsFunc(andNames, func(n name[rules.Norm]) bool { return n.fll == value.text && n.fis != "" }) {
				add("ACT : %s;", inFCL(value, andNames, false))
			} else if value.text != "General" && value.text != "none" {
				value.fail("expected the activation General, found %.60q; use PRIORITY in FCL to choose among rules",
					value.text)
			}
		case "term":
			r.term(value, s.kind.text == "InputVariable")
		default:
			r.rules++
			r.Add(value.Origin, "  RULE %d : ", r.rules)
			r.Copy(value.Origin, value.text+";\n")
		}
	}
}

func (r *fllReader) term(value field, ofInput bool) {
	name, definition := value.cut(" \t")
	class, parameters := definition.cut(" \t")
	classes := make([]string, len(shapes))
	for i, s := range shapes {
		classes[i] = s.fll
	}
	spelled := classes[class.among("a shape", classes...)]
	if ofInput && spelled == "Constant" { // a degree, where FCL would see a singleton
		spelled = "Function"
	}
	for r.terms[name.text] { // to fuzzylite's rules, a repeated name means the first
		name.text += fmt.Sprint("_", len(r.terms)+1)
	}
	r.terms[name.text] = true
	r.Add(name.Origin, "  TERM %s := ", rules.Quote(name.text))
	r.Add(class.Origin, "%s ", spelled)
	r.Copy(parameters.Origin, parameters.text+";\n")
}
