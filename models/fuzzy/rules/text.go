package rules

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Spelling is a way to write rules.
type Spelling uint8

// The spellings.
const (
	Unquoted Spelling = iota // names without quotes
	Readable                 // valid FCL, without MISSING, and with WITHIN only where it is far from the usual
	Exact                    // FCL that means just the same
)

func (s Spelling) name(name string) string {
	if s == Unquoted {
		return name
	}
	return Quote(name)
}

// reserved are the words that would be misread where a name stands.
var reserved = strings.Fields(`IF THEN IS AND OR NOT WITH TRUE FALSE RULE ANY VERY SOMEWHAT EXTREMELY SELDOM NULL IN
	BETWEEN ABOUT WITHIN MISSING BECAUSE INF NAN RANGE ACCU ACT VAR_INPUT VAR_OUTPUT END_VAR FUZZIFY END_FUZZIFY DEFUZZIFY
	END_DEFUZZIFY RULEBLOCK END_RULEBLOCK FUNCTION_BLOCK END_FUNCTION_BLOCK`)

// Quote writes a name for FCL, in double quotes unless it is a plain word.
func Quote(name string) string {
	plain := name != "" && !slices.ContainsFunc(reserved, func(word string) bool { return strings.EqualFold(word, name) })
	for i, r := range name {
		plain = plain && (r == '_' || unicode.IsLetter(r) || (i > 0 && unicode.IsDigit(r)))
	}
	if plain {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// QuoteText writes a text for FCL.
func QuoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// NumberText writes a number with all its digits, and with an exponent only if it is very large or small.
func NumberText(x float64) string {
	if size := math.Abs(x); size == 0 || (size >= 1e-5 && size < 1e15) {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(x, 'g', -1, 64)), "+")
}

// VariableText names a variable. A member reads argument[key].
func (b *Base) VariableText(ref Ref, spell Spelling) string {
	if !ref.Output {
		if member := b.Inputs[ref.Index].Member; member != nil {
			return spell.name(b.Inputs[member.Argument].Name) + "[" + spell.name(member.Key) + "]"
		}
	}
	return spell.name(b.Variable(ref).Name)
}

// RuleText writes a rule as "IF … THEN …".
func (b *Base) RuleText(rule *Rule, spell Spelling) string {
	weighEach := slices.ContainsFunc(rule.Then, func(c Conclusion) bool { return c.Weight != 1 || c.WeightBy != nil })
	conclusions := make([]string, len(rule.Then))
	for i, c := range rule.Then {
		conclusions[i] = b.isText(Ref{Output: true, Index: c.Output}, c.Hedges, c.Term, spell)
		weighed := weighEach || i == len(rule.Then)-1
		if by := cmp.Or(c.WeightBy, rule.WeightBy); weighed && by != nil {
			conclusions[i] += " WITH " + b.VariableText(*by, spell)
		} else if weighEach || (weighed && rule.Weight != 1) {
			conclusions[i] += " WITH " + NumberText(c.Weight*rule.Weight)
		}
	}
	return "IF " + b.ConditionText(&rule.If, spell) + " THEN " + strings.Join(conclusions, ", ")
}

// ConditionText writes a condition.
func (b *Base) ConditionText(c *Condition, spell Spelling) string {
	switch {
	case c.Connective == Is:
		return b.isText(c.Variable, c.Hedges, c.Term, spell)
	case c.Connective == Compares && c.Comparison.Prior > 0 && spell != Readable:
		return b.comparisonText(c.Comparison, spell) + " MISSING " + NumberText(c.Comparison.Prior)
	case c.Connective == Compares:
		return b.comparisonText(c.Comparison, spell)
	case c.Connective == Not:
		return "NOT (" + b.ConditionText(&c.Parts[0], spell) + ")"
	case len(c.Parts) == 0:
		return "TRUE"
	}
	parts := make([]string, len(c.Parts))
	for i := range c.Parts {
		part := &c.Parts[i]
		parts[i] = b.ConditionText(part, spell)
		if len(part.Parts) > 1 && len(c.Parts) > 1 {
			parts[i] = "(" + parts[i] + ")"
		}
	}
	if c.Connective == And {
		return strings.Join(parts, " AND ")
	}
	return strings.Join(parts, " OR ")
}

func (b *Base) isText(ref Ref, hedges []Hedge, position int, spell Spelling) string {
	words := []string{b.VariableText(ref, spell), "IS"}
	for _, hedge := range hedges {
		words = append(words, HedgeNames[hedge])
	}
	if position == AnyTerm {
		return strings.Join(append(words, "any"), " ")
	}
	switch term := &b.Variable(ref).Terms[position]; {
	case term.Name == TruthTerm && len(hedges) == 0:
		return words[0]
	case term.Inline:
		return words[0] + " = " + term.Name
	case ref.Output && term.IsOwnValue():
		return strings.Join(append(words, term.Name), " ")
	default:
		return strings.Join(append(words, spell.name(term.Name)), " ")
	}
}

// IsOwnValue reports whether the term is a singleton whose name is its number, which needs no declaration.
func (t *Term) IsOwnValue() bool { return t.Shape == Singletons && t.Name == NumberText(t.Params[0]) }

// relationNames has each relation's words, and those of its negation.
var relationNames = [...][2]string{
	IsLess: {" < ", " >= "}, IsAtMost: {" <= ", " > "}, IsGreater: {" > ", " <= "}, IsAtLeast: {" >= ", " < "},
	IsEqual: {" = ", " <> "}, IsBetween: {" BETWEEN ", " NOT BETWEEN "}, IsIn: {" IN (", " NOT IN ("},
	IsNull: {" IS NULL", " IS NOT NULL"}, IsTrue: {"", "NOT "},
}

func (b *Base) comparisonText(c *Comparison, spell Spelling) string {
	left, relation := b.FormulaText(&c.Left, spell), relationNames[c.Relation][int(truth(c.Negated))]
	right := make([]string, len(c.Right))
	for i := range right {
		right[i] = b.operandText(&c.Right[i], spell)
	}
	switch c.Relation {
	case IsTrue:
		return relation + left
	case IsIn:
		return left + relation + strings.Join(right, ", ") + ")"
	default:
		return left + relation + strings.Join(right, " AND ")
	}
}

func (b *Base) operandText(o *Operand, spell Spelling) string {
	switch {
	case o.Formula != nil:
		return b.FormulaText(o.Formula, spell)
	case o.Text != "":
		return QuoteText(o.Text)
	case o.AsTruth:
		return strings.ToUpper(strconv.FormatBool(o.Number == 1))
	case o.Spread == 0:
		return NumberText(o.Number)
	case o.Spread == UsualSpread(o.Number) || (spell == Readable && math.Abs(math.Log(o.Spread/UsualSpread(o.Number))) < math.Log(3)):
		return "ABOUT " + NumberText(o.Number)
	default:
		return "ABOUT " + NumberText(o.Number) + " WITHIN " + NumberText(o.Spread)
	}
}

// precedences are those of the operations that are written between their operands.
var precedences = map[Op]int{LogicalOr: 1, LogicalAnd: 2, Add: 3, Subtract: 3, Multiply: 4, Divide: 4, DivideOrNull: 4}

// FormulaText writes a formula so that every dialect reads it alike.
func (b *Base) FormulaText(f *Formula, spell Spelling) string {
	own, args := precedences[f.Op], make([]string, len(f.Args))
	for i := range args {
		args[i] = b.FormulaText(&f.Args[i], spell)
		if inner := precedences[f.Args[i].Op]; inner > 0 && inner < own+i && own > 0 {
			args[i] = "(" + args[i] + ")"
		}
	}
	switch {
	case f.Op == Constant:
		return NumberText(f.Number)
	case f.Op == Read:
		return b.VariableText(f.Variable, spell)
	case f.Op == X:
		return OpNames[X]
	case own > 0:
		return args[0] + " " + OpNames[f.Op] + " " + args[1]
	default:
		return OpNames[f.Op] + "(" + strings.Join(args, ", ") + ")"
	}
}
