package formats

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/fmsql/fmsql/loaders/internal/files"
)

// sharedTexts are the distinct texts of a workbook, as fields of CSV. They lie in a temporary file, and the first of
// them, which include the commonest, in memory too.
type sharedTexts struct {
	bounds []int64
	first  []byte
	all    files.Content
}

func (t *sharedTexts) read(ctx context.Context, source *files.Source, tags *xmlTags) error {
	const inMemory = 32 << 20
	bounds := []int64{0}
	file, err := source.Temporary(ctx, "", func(to *bufio.Writer) (err error) {
		var text, field []byte
		for err == nil && tags.next() {
			if tags.name == "si" {
				text = appendRichText(text[:0], tags, "/si")
				field = appendField(field[:0], text)
				bounds = append(bounds, bounds[len(bounds)-1]+int64(len(field)))
				_, err = to.Write(field)
			}
		}
		return cmp.Or(err, tags.scanner.Err())
	})
	if err == nil {
		t.all, err = file.OpenAt()
	}
	if err == nil {
		t.bounds, t.first = bounds, make([]byte, min(file.Size, inMemory))
		_, err = io.ReadFull(t.all, t.first)
	}
	return err
}

func (t *sharedTexts) append(dst []byte, index string) ([]byte, error) {
	i, err := strconv.Atoi(index)
	if err != nil || i < 0 || i >= len(t.bounds)-1 {
		return dst, fmt.Errorf("it has no text number %s", index)
	}
	from, to := t.bounds[i], t.bounds[i+1]
	if to <= int64(len(t.first)) {
		return append(dst, t.first[from:to]...), nil
	}
	text := make([]byte, to-from)
	_, err = io.ReadFull(io.NewSectionReader(t.all, from, to-from), text)
	return append(dst, text...), err
}
