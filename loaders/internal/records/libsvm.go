package records

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/fmsql/fmsql/value"
)

// splitLibSVM turns "label qid:7 3:1 9:0.5 # comment" into the fields label, {"3":1,"9":0.5} and 7.
func (r *Reader) splitLibSVM(line string) error {
	line, _, _ = strings.Cut(line, "#")
	label, query := "", ""
	r.scratch = append(r.scratch[:0], '{')
	for word := range strings.FieldsSeq(line) {
		index, weight, _ := strings.Cut(word, ":")
		if label != "" && isPlain(index) && isPlain(weight) {
			r.scratch = append(appendName(r.scratch, index), weight...)
			continue
		}
		number, isNumber := value.String(weight).Number()
		position, err := strconv.ParseUint(index, 10, 63)
		switch {
		case label == "":
			if _, ok := value.String(word).Number(); !ok {
				return fmt.Errorf("the label %s is not a number", value.String(word).Quoted())
			}
			label = word
		case index == "qid" && isNumber:
			query = weight
		case err != nil || !isNumber:
			return fmt.Errorf("%s is not index:number", value.String(word).Quoted())
		default:
			r.scratch = appendNumber(appendName(r.scratch, strconv.FormatUint(position, 10)), number)
		}
	}
	r.scratch = append(r.scratch, '}')
	if label != "" {
		r.fields = append(r.fields, label, string(r.scratch))
	}
	if query != "" {
		r.add(query)
	}
	return nil
}

// isPlain reports whether text is a whole number that JSON spells the same way.
func isPlain(text string) bool {
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return false
		}
	}
	return len(text) == 1 || (len(text) > 1 && len(text) < 19 && text[0] != '0')
}

func appendName(object []byte, index string) []byte {
	if len(object) > 1 {
		object = append(object, ',')
	}
	return append(append(append(object, '"'), index...), '"', ':')
}

func appendNumber(object []byte, number value.Value) []byte {
	if number.Kind == value.Integer {
		return strconv.AppendInt(object, number.Int(), 10)
	}
	format := byte('f')
	if size := max(number.Float(), -number.Float()); size != 0 && (size < 1e-6 || size >= 1e21) {
		format = 'e'
	}
	return strconv.AppendFloat(object, number.Float(), format, -1, 64)
}
