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
	object := append(r.scratch[:0], '{')
	for word := range strings.FieldsSeq(line) {
		index, weight, _ := strings.Cut(word, ":")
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
			object = appendMember(object, position, number)
		}
	}
	r.scratch = append(object, '}')
	if label != "" {
		r.fields = append(r.fields, label, string(r.scratch))
	}
	if query != "" {
		r.add(query)
	}
	return nil
}

func appendMember(object []byte, position uint64, number value.Value) []byte {
	if len(object) > 1 {
		object = append(object, ',')
	}
	object = append(strconv.AppendUint(append(object, '"'), position, 10), '"', ':')
	if number.Kind == value.Integer {
		return strconv.AppendInt(object, number.Int(), 10)
	}
	format := byte('f')
	if size := max(number.Float(), -number.Float()); size != 0 && (size < 1e-6 || size >= 1e21) {
		format = 'e'
	}
	return strconv.AppendFloat(object, number.Float(), format, -1, 64)
}
