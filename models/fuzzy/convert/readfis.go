package convert

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/models/fuzzy/fcl"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

var (
	fisComment = pattern(`^((?:[^'#%/]|/[^/]|'[^']*')*)(?:#|//).*|^\s*%.*`)
	// MATLAB and Octave write the version 1 or 2, and have none of these keys and shapes.
	ofFuzzylite = pattern(`(?mi)^\s*(Version\s*=\s*[4-9]|Enabled\s*=)|'(cosine|concave|spike|ramp)mf'\s*,`)
	fisTerm     = pattern(`^'(.*)'\s*:\s*'(.*)'\s*,\s*\[(.*)\]$`)
)

// fisVariable is an input or an output.
type fisVariable struct {
	name   field
	keys   map[string]field
	terms  []fisTermOf
	within rules.Interval
}

type fisTermOf struct {
	rules.Term
	definition field // in FCL
}

type fisReader struct {
	fcl.Assembly
	system          map[string]field
	inputs, outputs []*fisVariable
	// byFuzzylite says that the file means what fuzzylite would, where that differs from MATLAB.
	byFuzzylite bool
}

// ReadFIS reads the format of MATLAB's Fuzzy Logic Toolbox, with the additions of Octave's toolkit and of fuzzylite.
func ReadFIS(text string) (document *fcl.Document, err error) {
	defer fcl.Catch(&err)
	r := fisReader{system: map[string]field{}, byFuzzylite: ofFuzzylite().MatchString(text)}
	ruleLines := r.sections(lines(text, fisComment()))
	ruleTexts := make([]string, len(ruleLines))
	for i, line := range ruleLines { // before the terms are written, as a rule may need another
		ruleTexts[i] = r.rule(line)
	}
	start := fcl.Origin{Line: 1, Column: 1}
	r.Add(start, "FUNCTION_BLOCK %s\n\n", rules.Quote(r.system["Name"].text))
	declare(&r.Assembly, "VAR_INPUT", namesOf(r.inputs))
	declare(&r.Assembly, "VAR_OUTPUT", namesOf(r.outputs))
	for _, v := range r.inputs {
		r.variable(v, "FUZZIFY")
	}
	for _, v := range r.outputs {
		r.variable(v, "DEFUZZIFY")
	}
	r.Add(start, "RULEBLOCK\n  AND : %s; OR : %s; ACT : %s;\n", inFCL(r.system["AndMethod"], andNames, true),
		inFCL(r.system["OrMethod"], orNames, true), inFCL(r.system["ImpMethod"], andNames, true))
	for i, text := range ruleTexts {
		if text != "" {
			r.Add(ruleLines[i].Origin, "  RULE %d : %s;\n", i+1, text)
		}
	}
	dialect := fcl.Standard
	if r.byFuzzylite {
		dialect = fcl.Fuzzylite
	}
	r.Add(start, "END_RULEBLOCK\n\nOPTION DIALECT : %s; END_OPTION\nEND_FUNCTION_BLOCK\n", dialect)
	return r.Parse()
}

func namesOf(variables []*fisVariable) (names []field) {
	for _, v := range variables {
		names = append(names, v.name)
	}
	return names
}

// sections reads all but the rules, whose lines it returns.
func (r *fisReader) sections(all []field) (ruleLines []field) {
	var v *fisVariable
	for i, line := range all {
		switch heading := strings.TrimRight(line.text, "0123456789]"); heading {
		case "[Rules":
			ruleLines = all[i+1:]
		case "[System":
			v = nil
		case "[Input", "[Output":
			if v = (&fisVariable{name: line, keys: map[string]field{}}); heading == "[Input" {
				r.inputs = append(r.inputs, v)
			} else {
				r.outputs = append(r.outputs, v)
			}
		default:
			r.entry(v, line)
		}
		if ruleLines != nil {
			break
		}
	}
	// The counts show a file that was cut short.
	r.checkCount(r.system, "NumInputs", len(r.inputs))
	r.checkCount(r.system, "NumOutputs", len(r.outputs))
	r.checkCount(r.system, "NumRules", len(ruleLines))
	for _, v := range slices.Concat(r.inputs, r.outputs) {
		r.checkCount(v.keys, "NumMFs", len(v.terms))
		if _, given := v.keys["Range"]; !given {
			v.name.fail("expected a Range for %s", v.name.text)
		}
	}
	return ruleLines
}

func (r *fisReader) checkCount(keys map[string]field, key string, count int) {
	if stated, given := keys[key]; given && stated.exactly(1)[0] > float64(count) {
		stated.fail("%s is %s, but there are %d", key, stated.text, count)
	}
}

func (r *fisReader) entry(v *fisVariable, line field) {
	key, value := line.split("=", "a key, = and a value, or a heading such as [Input1]")
	if v != nil && strings.HasPrefix(key.text, "MF") {
		r.term(v, value)
		return
	}
	if last := len(value.text) - 1; last > 0 && slices.Contains([]string{"''", "[]"}, value.text[:1]+value.text[last:]) {
		value = value.slice(1, last)
	}
	keys, known := r.system, strings.Fields(
		"Name Type Version NumInputs NumOutputs NumRules AndMethod OrMethod ImpMethod AggMethod DefuzzMethod")
	if v != nil {
		keys, known = v.keys, strings.Fields("Name Range NumMFs Default LockRange LockPrevious LockValid Enabled")
	}
	name := known[key.among("a key of this section", known...)]
	switch keys[name] = value; {
	case name == "Enabled" && value.text != "1":
		value.fail(notEnabled)
	case name == "Name" && v != nil:
		v.name = value
	case name == "Range":
		ends := value.exactly(2)
		v.within = rules.Interval{Low: ends[0], High: ends[1]}
	}
}

func (r *fisReader) term(v *fisVariable, value field) {
	at := fisTerm().FindStringSubmatchIndex(value.text)
	if at == nil {
		value.fail("expected a term such as 'low':'trimf',[0 1 2], found %.60q", value.text)
	}
	name, class, parameters := value.slice(at[2], at[3]), value.slice(at[4], at[5]), value.slice(at[6], at[7])
	classes := make([]string, len(shapes))
	for i, s := range shapes {
		classes[i] = s.fis
	}
	s := shapes[class.among("a shape", classes...)]
	term, definition := rules.NewTerm(name.text, s.Shape), parameters.text
	if s.Shape != rules.Curve {
		given := parameters.numbers()
		// Early versions of MATLAB fill every list up to four with zeros.
		for !r.byFuzzylite && s.order != nil && len(given) > len(s.order) && given[len(given)-1] == 0 {
			given = given[:len(given)-1]
		}
		if len(given) < len(s.order) {
			parameters.fail("expected %d numbers for %s, found %d", len(s.order), s.fis, len(given))
		}
		term.Params = slices.Clone(given)
		for i, place := range s.order {
			term.Params[place] = given[i]
		}
		definition = numbersText(term.Params...)
	}
	v.add(term, field{s.fll + " " + definition, class.Origin})
}

// add gives a term a name of its own, as FIS goes by number and allows repeats.
func (v *fisVariable) add(term rules.Term, definition field) {
	for slices.ContainsFunc(v.terms, func(t fisTermOf) bool { return t.Name == term.Name }) {
		term.Name = fmt.Sprint(term.Name, "_", len(v.terms)+1)
	}
	v.terms = append(v.terms, fisTermOf{term, definition})
}

func (r *fisReader) variable(v *fisVariable, block string) {
	r.Add(v.name.Origin, "%s %s\n", block, rules.Quote(v.name.text))
	r.Add(v.keys["Range"].Origin, "  RANGE := (%s .. %s);\n", numbersText(v.within.Low), numbersText(v.within.High))
	if v.keys["LockRange"].text == "1" {
		r.Add(v.name.Origin, "  LOCK : RANGE;\n")
	}
	for _, term := range v.terms {
		r.Add(term.definition.Origin, "  TERM %s := %s;\n", rules.Quote(term.Name), term.definition.text)
	}
	if block == "DEFUZZIFY" {
		method := inFCL(r.system["DefuzzMethod"], methodNames, true)
		accumulation := inFCL(r.system["AggMethod"], orNames, true)
		hasArea := slices.ContainsFunc(v.terms, func(t fisTermOf) bool { return !t.Shape.Crisp() && t.Shape != rules.Curve })
		if !hasArea && method == "COG" && r.system["Type"].text != "mamdani" { // a hybrid names only one method
			method = "COGS"
		}
		if strings.HasPrefix(method, "COGS") {
			accumulation = "SUM"
		}
		fallback := math.NaN()
		if given, found := v.keys["Default"]; found {
			fallback = given.exactly(1)[0]
		} else if !r.byFuzzylite {
			fallback = v.within.Low/2 + v.within.High/2
		}
		r.Add(v.name.Origin, "  METHOD : %s; ACCU : %s; DEFAULT := %s;\n", method, accumulation, numbersText(fallback))
		if v.keys["LockPrevious"].text == "1" || v.keys["LockValid"].text == "1" {
			r.Add(v.name.Origin, "  DEFAULT := NC;\n")
		}
	}
	r.Add(v.name.Origin, "END_%s\n\n", block)
}

// rule translates a line such as "1 -2, 3 (0.5) : 1". It is empty for one that concludes nothing.
func (r *fisReader) rule(line field) string {
	const form = "a rule such as 1 2, 3 (1) : 1"
	conditions, rest := line.split(",", form)
	conclusions, rest := rest.split("(", form)
	weight, rest := rest.split(")", form)
	_, connective := rest.split(":", form)
	joint := []string{" AND ", " OR "}[connective.among("1 for AND or 2 for OR", "1", "2")]
	tests, thens := r.propositions(conditions, r.inputs, false), r.propositions(conclusions, r.outputs, true)
	if thens == nil {
		return ""
	} else if tests == nil {
		conditions.fail("this rule has no condition; fuzzylite drops one on an output when it writes FIS, " +
			"so read the FLL or FCL of these rules")
	}
	text := "IF " + strings.Join(tests, joint) + " THEN " + strings.Join(thens, ", ")
	if w := weight.exactly(1)[0]; w != 1 {
		text += " WITH " + numbersText(w)
	}
	return text
}

func (r *fisReader) propositions(codes field, variables []*fisVariable, concluded bool) (texts []string) {
	for i, code := range codes.exactly(len(variables)) {
		v, number, hundredths := variables[i], math.Floor(math.Abs(code)), int(math.Round(100*math.Mod(math.Abs(code), 1)))
		hedges, known := hedgeCodes[hundredths]
		words := []string{rules.Quote(v.name.text), "IS"}
		switch {
		case code == 0:
			continue
		case !(number <= float64(len(v.terms))) || (hundredths != anyCode && (!known || number == 0)):
			codes.fail("%v is not the number of a term of %s, which has %d", code, v.name.text, len(v.terms))
		case code < 0 && concluded && !r.byFuzzylite && number > 0:
			number = float64(v.complement(int(number)-1, codes) + 1)
		case code < 0:
			words = append(words, "NOT")
		}
		for _, hedge := range hedges {
			words = append(words, rules.HedgeNames[hedge])
		}
		if hundredths == anyCode {
			words = append(words, "any")
		} else {
			words = append(words, rules.Quote(v.terms[int(number)-1].Name))
		}
		texts = append(texts, strings.Join(words, " "))
	}
	return texts
}

// complement finds or adds the term that is 1 minus another, which is what MATLAB means by NOT in a conclusion.
func (v *fisVariable) complement(position int, at field) int {
	term := v.terms[position].Term
	if term.Shape >= rules.Curve || term.Shape == rules.Points || term.Shape.Check(term.Params) != nil {
		at.fail("NOT in a conclusion needs a valid shape with an area, which %s is not", term.Name)
	}
	if known := slices.IndexFunc(v.terms, func(t fisTermOf) bool { return t.Name == "not "+term.Name }); known >= 0 {
		return known
	}
	const samples = 200
	places := []float64{v.within.Low, v.within.High}
	for _, knot := range term.Knots(nil) {
		if places = append(places, knot); term.Shape.Straight() { // where it may jump
			places = append(places, math.Nextafter(knot, math.Inf(-1)), math.Nextafter(knot, math.Inf(1)))
		}
	}
	for i := 1; i < samples && !term.Shape.Straight(); i++ {
		places = append(places, v.within.Low+(v.within.High-v.within.Low)*float64(i)/samples)
	}
	slices.SortFunc(places, cmp.Compare)
	var points []float64
	for _, x := range slices.Compact(places) {
		if x >= v.within.Low && x <= v.within.High {
			points = append(points, x, 1-term.Membership(x))
		}
	}
	v.add(rules.NewTerm("not "+term.Name, rules.Points), field{"Discrete " + numbersText(points...), at.Origin})
	return len(v.terms) - 1
}
