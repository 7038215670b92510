package records

import (
	"fmt"
	"strings"
)

// splitQuoted splits the next row, in which a field may stand in double quotes.
func (r *Reader) splitQuoted() (int, error) {
	rest := r.lines
	for {
		rest = r.skipPadding(rest)
		if r.Separator == " " && rest[0] == r.Newline {
			return len(r.lines) - len(rest) + 1, nil
		}
		field, after, err := r.cutField(rest)
		if err != nil {
			return 0, err
		}
		r.add(unwrapFormula(trim(field)))
		if after[0] == r.Newline {
			return len(r.lines) - len(after) + 1, nil
		}
		rest = after[len(r.Separator):]
	}
}

var unescapeQuotes = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `""`, `"`)

// unwrapFormula unwraps ="0011", the formula by which an export keeps a spreadsheet from dropping zeros.
func unwrapFormula(field string) string {
	if strings.HasPrefix(field, `="`) && strings.IndexByte(field[2:], '"') == len(field)-3 && len(field) > 2 {
		return trim(field[2 : len(field)-1])
	}
	return field
}

// cutField returns the field at the start of text, and the text from the separator or line end after it.
func (r *Reader) cutField(text string) (field, after string, err error) {
	if text[0] != '"' {
		return r.cutBare(text)
	}
	end, escaped := 1, false
	for {
		next := strings.IndexByte(text[end:], '"')
		if next < 0 {
			return "", "", errShort
		}
		inside := text[end : end+next]
		end += next + 1
		if r.Syntax == Backslash && (len(inside)-len(strings.TrimRight(inside, `\`)))%2 == 1 {
			continue
		}
		if text[end] != '"' {
			break
		}
		end, escaped = end+1, true
	}
	field, after = text[1:end-1], text[end:]
	if !r.endsField(after) {
		after = r.skipPadding(after)
	}
	if !r.endsField(after) {
		// Tab-separated text is often written without quoting, and a field may just begin with a quotation.
		if r.Separator == "\t" && strings.IndexByte(field, r.Newline) < 0 && !strings.HasSuffix(field, `\`) {
			return r.cutBare(text)
		}
		return "", "", fmt.Errorf("%w goes on after its closing quote; a quote inside it must be doubled", ErrQuote)
	}
	if r.Syntax == Backslash {
		field = unescapeQuotes.Replace(field)
	} else if escaped {
		field = strings.ReplaceAll(field, `""`, `"`)
	}
	if strings.IndexByte(field, '\r') >= 0 {
		field = strings.ReplaceAll(strings.ReplaceAll(field, "\r\n", "\n"), string(rune(r.Newline)), "\n")
	}
	return field, after, nil
}

func (r *Reader) cutBare(text string) (field, after string, err error) {
	end, first := 0, r.Separator[0]
	for c := text[0]; c != r.Newline && ((c != first && c != '\t') || !r.endsField(text[end:])); c = text[end] {
		end++
	}
	return text[:end], text[end:], nil
}

func (r *Reader) endsField(text string) bool {
	return text[0] == r.Newline || strings.HasPrefix(text, r.Separator) || (r.Separator == " " && text[0] == '\t')
}

func (r *Reader) skipPadding(text string) string {
	for c := text[0]; c == ' ' || (c == '\t' && r.Separator != "\t") || (c == '\r' && r.Newline != '\r'); c = text[0] {
		text = text[1:]
	}
	return text
}
