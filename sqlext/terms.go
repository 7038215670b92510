package sqlext

import (
	"errors"
	"strconv"

	"github.com/fmsql/fmsql/internal/jsonvalue"
	"github.com/fmsql/fmsql/internal/terms"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

var _ = scalar(Function{
	Signature: "ml_terms(text [, separator])",
	Text: "Counts the words of a text, as a JSON object that any model takes as an input. Case and the way that accents " +
		"are stored make no difference. Chinese, Japanese, Thai and other scripts without spaces give each pair of " +
		"neighbouring characters. With a `separator`, the terms are the whole pieces between, such as tags. " +
		"NULL gives `{}`.",
	Example: "SELECT ml_terms('Große Bücher, GROSSE Preise: 免费下载') AS words, ml_terms('C++, new york, c++', ',') AS tags;",
}, bridge.Pure, func(_ *bridge.Call, args []value.Value) (value.Value, error) {
	var counts []terms.Count
	switch {
	case len(args) > 1 && (args[1].Kind != value.Text || args[1].Text() == ""):
		return value.Value{}, errors.New("the separator must be text that is not empty")
	case args[0].Kind == value.Null:
	case len(args) > 1:
		counts = terms.Pieces(args[0].String(), args[1].Text())
	default:
		counts = terms.Words(args[0].String())
	}
	object := append(make([]byte, 0, 2+16*len(counts)), '{')
	for i, count := range counts {
		if i > 0 {
			object = append(object, ',')
		}
		object = strconv.AppendInt(append(jsonvalue.AppendName(object, count.Term), ':'), int64(count.Times), 10)
	}
	return value.String(string(append(object, '}'))), nil
})
