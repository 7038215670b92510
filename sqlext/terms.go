package sqlext

import (
	"errors"
	"strconv"
	"sync"

	"github.com/fmsql/fmsql/internal/jsonvalue"
	"github.com/fmsql/fmsql/internal/terms"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

var _ = scalar(Function{
	Signature: "ml_terms(text [, separator])",
	Text: "Counts the words of a text, as a JSON object that any model takes as an input. Case and the way that " +
		"accents are stored make no difference. Chinese, Japanese, Thai and other scripts without spaces give each " +
		"pair of neighbouring characters. With a `separator`, the terms are the whole pieces between, such as tags. " +
		"NULL gives `{}`.",
	Example: "SELECT ml_terms('Große Bücher, GROSSE Preise: 免费下载') AS words, " +
		"ml_terms('C++, new york, c++', ',') AS tags;",
}, bridge.Pure, countTerms)

// termBuffers is memory that calls of ml_terms reuse.
type termBuffers struct {
	terms.Counter
	object []byte
}

var termPool = sync.Pool{New: func() any { return new(termBuffers) }}

func countTerms(_ *bridge.Call, args []value.Value) (value.Value, error) {
	buffers := termPool.Get().(*termBuffers)
	defer termPool.Put(buffers)
	var counts []terms.Count
	switch {
	case len(args) > 1 && (args[1].Kind != value.Text || args[1].Text() == ""):
		return value.Value{}, errors.New("the separator must be text that is not empty")
	case args[0].Kind == value.Null:
	case len(args) > 1:
		counts = buffers.Pieces(args[0].String(), args[1].Text())
	default:
		counts = buffers.Words(args[0].String())
	}
	object := buffers.object[:0]
	object = append(object, '{')
	for i, count := range counts {
		if i > 0 {
			object = append(object, ',')
		}
		object = strconv.AppendInt(append(jsonvalue.AppendName(object, count.Term), ':'), int64(count.Times), 10)
	}
	object = append(object, '}')
	buffers.object = object
	return value.String(string(object)), nil
}
