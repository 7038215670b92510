package shell

import (
	"strings"

	"github.com/alecthomas/chroma/v2"

	"github.com/fmsql/fmsql/cmd/fmsql/internal/render"
	"github.com/fmsql/fmsql/sqlext/direct"
)

// newLexer splits SQLite's dialect, unfinished input too. Importing chroma's own lexers would slow every start.
func newLexer() chroma.Lexer {
	config := &chroma.Config{Name: "SQLite", CaseInsensitive: true, DotAll: true, NotMultiline: true}
	return chroma.MustNewLexer(config, func() chroma.Rules {
		return chroma.Rules{"root": {
			{Pattern: `\s+`, Type: chroma.Whitespace},
			{Pattern: `(?<=^|\n)\.[a-z]*`, Type: chroma.NameBuiltin},
			{Pattern: `--[^\n]*|/\*.*?(\*/|\z)`, Type: chroma.Comment},
			{Pattern: `'([^']|'')*'?`, Type: chroma.String},
			{Pattern: `"([^"]|"")*"?|\[[^\]]*\]?`, Type: chroma.Name},
			{Pattern: `0x[0-9a-f]+|\d+\.?\d*(e[-+]?\d+)?`, Type: chroma.Number},
			{Pattern: `(` + strings.Join(direct.Keywords(), "|") + `)\b`, Type: chroma.Keyword},
			{Pattern: `\w+(?=\()`, Type: chroma.NameFunction},
			{Pattern: `\w+`, Type: chroma.Name},
			{Pattern: `.`, Type: chroma.Punctuation},
		}}
	})
}

func tokens(lexer chroma.Lexer, sql string) []chroma.Token {
	all, _ := chroma.Tokenise(lexer, &chroma.TokeniseOptions{State: "root"}, sql) // the last rule takes anything
	return all
}

func highlight(lexer chroma.Lexer, screen *render.Screen, sql string) string {
	styles := map[chroma.TokenType]render.Style{
		chroma.Keyword: render.Green, chroma.NameBuiltin: render.Green, chroma.NameFunction: render.Cyan,
		chroma.String: render.Yellow, chroma.Number: render.Magenta, chroma.Comment: render.Dim,
	}
	var painted strings.Builder
	for _, token := range tokens(lexer, sql) {
		// The editor draws each line by itself.
		for i, line := range strings.Split(token.Value, "\n") {
			painted.WriteString(choose(i > 0, "\n", "") + screen.Paint(styles[token.Type], line))
		}
	}
	return painted.String()
}
