package main

import (
	"io"
	"slices"
	"strings"
)

// A section gathers a suite's Markdown, and echoes it as it comes.
type section struct {
	text   strings.Builder
	echo   io.Writer
	header []string // of the table that is open
}

func (s *section) write(text string) {
	s.text.WriteString(text)
	must(io.WriteString(s.echo, text))
}

// heading starts a part of the suite's section.
func (b *bench) heading(title string) {
	b.paragraph("### " + title)
}

// paragraph states a method or a remark. Figures that follow start a new table.
func (b *bench) paragraph(text string) {
	b.out.header = nil
	b.out.write("\n" + strings.TrimSpace(text) + "\n")
}

// report adds a figure to the page.
func (b *bench) report(f figure) {
	b.row(figureHeader, f.cells()...)
}

// row adds to a table of any shape, and opens it if the last row had another header.
func (b *bench) row(header []string, cells ...string) {
	if !slices.Equal(b.out.header, header) {
		b.out.header = header
		b.out.write("\n" + tableRow(header) + strings.Repeat("|---", len(header)) + "|\n")
	}
	b.out.write(tableRow(cells))
}

func tableRow(cells []string) string {
	var row strings.Builder
	for _, cell := range cells {
		row.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	return row.String() + "|\n"
}
