package formats

import (
	"bufio"
	"bytes"
	"html"
	"io"

	"github.com/fmsql/fmsql/loaders/internal/records"
	"github.com/fmsql/fmsql/value"
)

// xmlTags reads the large parts of a workbook tag by tag, without the allocations of encoding/xml. It does not
// check that the tags nest.
type xmlTags struct {
	scanner *bufio.Scanner
	// name has no namespace prefix, and starts with a slash in an end tag. It lasts until the next tag.
	name string
	rest []byte // the attributes, and the text up to the next tag
}

func newXMLTags(source io.Reader) *xmlTags {
	scanner := bufio.NewScanner(source)
	scanner.Buffer(make([]byte, 64<<10), records.LongestRow)
	scanner.Split(splitAtTags)
	return &xmlTags{scanner: scanner}
}

// splitAtTags cuts at each "<" that is not inside a comment or CDATA.
func splitAtTags(data []byte, atEOF bool) (advance int, token []byte, err error) {
	start := 0
	if len(data) > 1 && data[0] == '!' {
		start = bytes.Index(data, []byte(map[byte]string{'[': "]]>", '-': "-->"}[data[1]]))
	}
	if end := bytes.IndexByte(data[max(start, 0):], '<'); start >= 0 && end >= 0 {
		return start + end + 1, data[:start+end], nil
	} else if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

func (x *xmlTags) next() bool {
	if !x.scanner.Scan() {
		return false
	}
	tag, start, end := x.scanner.Bytes(), 0, 0
	for ; end < len(tag) && tag[end] > ' ' && tag[end] != '>' && (tag[end] != '/' || end == 0); end++ {
		if tag[end] == ':' && tag[0] == '/' {
			start, tag[end] = end, '/'
		} else if tag[end] == ':' && tag[0] != '!' {
			start = end + 1
		}
	}
	x.name, x.rest = value.Share(tag[start:end]), tag[end:]
	return true
}

// attribute returns the next attribute of the tag, or "" after the last.
func (x *xmlTags) attribute() (name, content string) {
	rest, start := x.rest, 0
	for i, c := range rest {
		switch c {
		case '>':
			return "", ""
		case '"', '\'':
			end := i + 1
			for end < len(rest) && rest[end] != c {
				end++
			}
			for start < i && rest[start] <= ' ' {
				start++
			}
			nameEnd := start
			for nameEnd < i && rest[nameEnd] > ' ' && rest[nameEnd] != '=' {
				nameEnd++
			}
			x.rest = rest[min(end+1, len(rest)):]
			return value.Share(rest[start:nameEnd]), value.Share(rest[i+1 : end])
		}
	}
	return "", ""
}

// isEmpty reports whether the tag is like <t/>.
func (x *xmlTags) isEmpty() bool {
	end := bytes.IndexByte(x.rest, '>')
	return end > 0 && x.rest[end-1] == '/'
}

// appendText appends the text of the element that has just begun, and reads on to its end.
func (x *xmlTags) appendText(dst []byte) []byte {
	if x.isEmpty() {
		return dst
	}
	text := x.rest[bytes.IndexByte(x.rest, '>')+1:]
	for {
		if dst = append(dst, html.UnescapeString(value.Share(text))...); !x.next() || x.name == "" || x.name[0] != '!' {
			return dst
		}
		data, isData := bytes.CutPrefix(x.scanner.Bytes(), []byte("![CDATA["))
		if _, text, _ = bytes.Cut(data, []byte("-->")); isData {
			data, text, _ = bytes.Cut(data, []byte("]]>"))
			dst = append(dst, data...)
		}
	}
}
