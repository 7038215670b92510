package records

import "strings"

// splitEscaped splits the next row of MySQL's INTO OUTFILE, whose separator is one byte.
func (r *Reader) splitEscaped() (int, error) {
	start, escaped := 0, false
	for i := 0; i < len(r.lines); i++ {
		c := r.lines[i]
		if c == '\\' {
			escaped = true
			i++
			if strings.HasPrefix(r.lines[i:], "\r\n") && r.Newline == '\n' {
				i++
			}
			continue
		}
		if c != r.Separator[0] && c != r.Newline {
			continue
		}
		if field := r.lines[start:i]; escaped {
			r.add(r.unescape(field))
		} else {
			r.add(trim(field))
		}
		if c == r.Newline {
			return i + 1, nil
		}
		start, escaped = i+1, false
	}
	return 0, errShort
}

func (r *Reader) unescape(field string) string {
	if trim(field) == `\N` {
		return Null
	}
	field = strings.Trim(field, " ")
	var text strings.Builder
	text.Grow(len(field))
	for {
		before, after, found := strings.Cut(field, `\`)
		text.WriteString(before)
		switch {
		case !found:
			return text.String()
		case after == "" || !strings.ContainsAny(after[:1], "0\\\t\r\n"):
			// MySQL writes no other escape, so this backslash is the text's own.
			text.WriteByte('\\')
			field = after
		case after[0] == '0':
			text.WriteByte(0)
			field = after[1:]
		case after[0] == '\r':
			text.WriteByte('\n')
			field = strings.TrimPrefix(after[1:], "\n")
		default:
			text.WriteByte(after[0])
			field = after[1:]
		}
	}
}
