package fcl

import (
	"math"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// scope holds the names of one function block.
type scope struct {
	names     rules.Names // positions in variables
	variables []*variable
	members   map[rules.Member]*variable
	constants rules.Names // those of VAR blocks, as positions in numbers
	numbers   []float64
	inputs    []rules.Ref // the arguments that it declares, for Linear terms
}

// variable is what is known of an input or output while its function block is read.
type variable struct {
	ref         rules.Ref
	terms       rules.Names
	where       token   // its DEFUZZIFY, or else its declaration
	termAt      []token // of an output
	declared    int     // how many of its terms have a TERM; rules may add others
	defaultTerm *token  // where its DEFAULT is a name
	// concluded has the terms of an output that rules conclude, and repeatsTerm tells if one is concluded twice.
	concluded   map[int]bool
	repeatsTerm bool
}

// sections are the words that no name can be mistaken for. VAR and OPTION also begin a section.
var sections = []string{"VAR_INPUT", "VAR_OUTPUT", "FUZZIFY", "DEFUZZIFY", "RULEBLOCK", "END_FUNCTION_BLOCK"}

// declareArguments finds the inputs of every function block first, so that members come after them all.
func (p *parser) declareArguments() {
	p.inputs, p.outputs = map[string]int{}, map[string]bool{}
	declaring := false
	for i, t := range p.tokens[:len(p.tokens)-1] {
		switch next := p.tokens[i+1]; {
		case t.isAny("VAR_INPUT", "END_VAR"):
			declaring = t.is("VAR_INPUT")
		case declaring && t.isName() && next.isAny(":", ","):
			if _, known := p.inputs[t.text]; !known {
				p.inputs[t.text] = len(p.Base.Inputs)
				p.Base.Inputs = append(p.Base.Inputs, rules.Input{Variable: rules.Variable{Name: t.text}})
			}
		}
	}
}

func (p *parser) functionBlock() {
	p.expect("FUNCTION_BLOCK")
	p.scope = &scope{members: map[rules.Member]*variable{}}
	title := p.title(func(n int) bool {
		return p.ahead(n).isAny(sections...) || (p.ahead(n).is("VAR") && p.ahead(n+2).isAny(":", ","))
	})
	if p.Base.Name == "" {
		p.Base.Name = title
	}
	// Rules are read last, since they may stand before the terms that they name.
	var ruleBlocks []int
	for {
		p.accept(";")
		switch section := p.expect(slices.Concat(sections, []string{"VAR", "OPTION", "OPTIONS"})...); section {
		case "VAR_INPUT", "VAR_OUTPUT", "VAR":
			p.declarations(section)
		case "OPTION", "OPTIONS":
			p.option()
		case "FUZZIFY":
			p.fuzzify()
		case "DEFUZZIFY":
			p.defuzzify()
		case "RULEBLOCK":
			ruleBlocks = append(ruleBlocks, p.at)
			p.skipRuleBlock()
		default:
			p.finish(ruleBlocks)
			return
		}
	}
}

// option skips an OPTION block. dialectOf has read the one that means something here.
func (p *parser) option() {
	if !p.peek().is("DIALECT") || !p.ahead(2).isAny(string(Standard), string(Fuzzylite)) {
		p.note("an OPTION block is for another maker's tool, and is not read")
	}
	for !p.accept("END_OPTION", "END_OPTIONS") {
		if p.next().kind == end {
			p.expect("END_OPTION")
		}
	}
}

func (p *parser) skipRuleBlock() {
	start := p.at
	for !p.accept("END_RULEBLOCK") {
		if t := p.next(); t.kind == end || t.isAny(sections...) {
			p.at = start
			p.ruleBlock() // which names the mistake
			return
		}
	}
}

func (p *parser) finish(ruleBlocks []int) {
	after, firstBlock := p.at, len(p.Base.Blocks)
	for _, v := range p.scope.variables {
		v.declared = len(v.terms.List)
	}
	for _, p.at = range ruleBlocks {
		p.ruleBlock()
	}
	p.at = after
	accumulates := false
	for _, block := range p.Base.Blocks[firstBlock:] {
		accumulates = accumulates || block.Accumulation != rules.Unstated
	}
	for _, v := range p.scope.variables {
		if v.ref.Output {
			p.resolveDefault(v)
			p.resolveOutput(v, accumulates)
			p.noteUnused(v)
		}
	}
}

// title reads the optional name of a block, which fuzzylite writes with any characters up to the end of the line.
func (p *parser) title(startsContent func(ahead int) bool) string {
	first, length := p.peek(), 0
	if first.opensLine && first.isName() && !startsContent(0) && startsContent(1) {
		length++
	}
	for !p.ahead(length).opensLine && !startsContent(length) {
		length++
	}
	last := p.ahead(max(0, length-1))
	p.at += length
	switch length {
	case 0:
		return ""
	case 1:
		return first.text
	default:
		return strings.Clone(p.Text[first.offset : int(last.offset)+len(last.text)])
	}
}

// variable reads the name of a declared variable, or a member of an input: name[key].
func (p *parser) variable() *variable {
	name := p.name("a variable")
	position, found := p.scope.names.Find(name.text)
	if _, isConstant := p.scope.constants.Find(name.text); isConstant {
		p.fail(name, "expected an input or an output, found %s, which VAR makes a constant", name)
	} else if !found {
		p.unknown(name, "a declared variable", p.scope.names.List)
	}
	v := p.scope.variables[position]
	if v.ref.Output || !p.accept("[") {
		return v
	}
	member := rules.Member{Argument: v.ref.Index, Key: p.name("a key").text}
	p.expect("]")
	if p.scope.members[member] == nil {
		p.scope.members[member] = &variable{ref: rules.Ref{Index: len(p.Base.Inputs)}}
		p.Base.Inputs = append(p.Base.Inputs, rules.Input{
			Variable: rules.Variable{Name: name.text + "[" + member.Key + "]"}, Member: &member})
	}
	return p.scope.members[member]
}

// interval reads the rest of a RANGE. One that is not finite says nothing.
func (p *parser) interval() *rules.Interval {
	if !p.peek().is("(") {
		p.assignment()
	}
	opening := p.peek()
	const form = "write RANGE := (0 .. 10);"
	p.expectOr("(", form)
	low := p.number()
	p.expectOr("..", form)
	high := p.number()
	p.expect(")")
	p.expect(";")
	if low > high {
		p.fail(opening, "expected a range from low to high, found %v .. %v", low, high)
	}
	if width := high - low; math.IsNaN(width) || math.IsInf(width, 0) {
		return nil
	}
	return &rules.Interval{Low: low, High: high}
}

// lock reads the rest of LOCK : RANGE.
func (p *parser) lock(v *variable) {
	p.colon()
	p.expect("RANGE")
	p.expect(";")
	p.Base.Variable(v.ref).Clamped = true
}

func (p *parser) fuzzify() {
	v := p.variable()
	for {
		switch p.expect("TERM", "RANGE", "LOCK", "END_FUZZIFY") {
		case "LOCK":
			p.lock(v)
		case "TERM":
			p.term(v)
		case "RANGE":
			p.Base.Variable(v.ref).Range = p.interval()
		default:
			if !v.ref.Output && p.Base.Inputs[v.ref.Index].IsCategory() {
				numberTruths(v, p.Base.Variable(v.ref).Terms)
			}
			return
		}
	}
}

// numberTruths gives the keys false and true the numbers that SQL has for them, as a tree numbers its keys in order.
func numberTruths(v *variable, keys []rules.Term) {
	for x, name := range []string{"false", "true"} {
		if key, found := v.terms.Find(name); found {
			if other := slices.IndexFunc(keys, func(t rules.Term) bool { return t.Params[0] == float64(x) }); other >= 0 {
				keys[other].Params[0] = keys[key].Params[0]
			}
			keys[key].Params[0] = float64(x)
		}
	}
}
