package formats

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/fmsql/fmsql/internal/suggest"
	"github.com/fmsql/fmsql/loaders/internal/files"
)

// Worksheet writes a sheet of an xlsx workbook as CSV, and returns its name and the most cells in a row. People lay a
// sheet out as they do a CSV file, with titles and totals, so it is read as one from there on.
func Worksheet(ctx context.Context, file files.File, name string, to io.Writer) (_ string, width int, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the workbook is damaged: %v", cause)
		}
	}()
	content, err := file.OpenAt()
	if err != nil {
		return "", 0, err
	}
	defer content.Close()
	if _, err := files.OpenZip(content.SectionReader); err != nil {
		return "", 0, err
	}
	book, err := excelize.OpenReader(content)
	if err != nil {
		return "", 0, fmt.Errorf("the workbook is truncated or damaged: %w", err)
	}
	defer book.Close()
	if name, err = chooseSheet(book, name); err != nil {
		return "", 0, err
	}
	if err := usePlainFormats(book); err != nil {
		return "", 0, err
	}
	width, err = writeCSV(ctx, book, name, csv.NewWriter(to))
	return name, width, err
}

// chooseSheet returns the named sheet, or else the only one that is visible and holds anything.
func chooseSheet(book *excelize.File, name string) (string, error) {
	names := book.GetSheetList()
	if i := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) }); i >= 0 {
		return names[i], nil
	} else if name != "" {
		return "", fmt.Errorf("it has no sheet %q%s", name, suggest.Hint(name, names))
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		isVisible, _ := book.GetSheetVisible(name)
		rows, err := book.Rows(name)
		if err != nil {
			return false
		}
		defer rows.Close()
		for isVisible && rows.Next() {
			if cells, _ := rows.Columns(); len(cells) > 0 {
				return false
			}
		}
		return true
	})
	switch len(names) {
	case 0:
		return "", errors.New("it is empty")
	case 1:
		return names[0], nil
	default:
		return "", fmt.Errorf("it has the sheets %q; choose one with --sheet", names)
	}
}

// usePlainFormats changes the workbook's styles, so that a date reads as ISO 8601 and a number is not rounded.
func usePlainFormats(book *excelize.File) error {
	if book.Styles.CellXfs == nil {
		return nil
	}
	const date, dateTime, clock, duration = `yyyy-mm-dd"T"hh:mm:ss`, "yyyy-mm-dd hh:mm:ss", "hh:mm:ss", "[h]:mm:ss"
	// The numbers of the built-in formats are those of ECMA-376, part 1, 18.8.30.
	codes := map[int]string{22: "y h", 46: "[h]"}
	for _, id := range []int{14, 15, 16, 17, 27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58} {
		codes[id] = "y"
	}
	for _, id := range []int{18, 19, 20, 21, 32, 33, 45, 47} {
		codes[id] = "h"
	}
	if book.Styles.NumFmts != nil {
		literal := regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^hms][^\]]*\]|\[magenta\]|general`)
		for _, format := range book.Styles.NumFmts.NumFmt {
			codes[format.NumFmtID] = literal.ReplaceAllString(strings.ToLower(format.FormatCode), "")
		}
	}
	styles, ids := len(book.Styles.CellXfs.Xf), map[string]*int{}
	for _, code := range []string{date, dateTime, clock, duration} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
		if err != nil {
			return err
		}
		ids[code] = book.Styles.CellXfs.Xf[style].NumFmtID
	}
	for i := range styles {
		id := &book.Styles.CellXfs.Xf[i].NumFmtID
		if *id == nil {
			continue
		}
		switch code := codes[**id]; {
		case strings.ContainsAny(code, "yd") && strings.ContainsAny(code, "hs"):
			*id = ids[dateTime]
		case strings.Contains(code, "["):
			*id = ids[duration]
		case strings.ContainsAny(code, "hs"):
			*id = ids[clock]
		case strings.ContainsAny(code, "ydm"):
			*id = ids[date]
		case len(code) < 2 || strings.Trim(code, "0") != "": // 00000 shows the zeros of a code, and stays.
			*id = new(-1)
		}
	}
	return nil
}

func writeCSV(ctx context.Context, book *excelize.File, name string, out *csv.Writer) (width int, err error) {
	rows, err := book.Rows(name)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	// The library rounds a long number to 15 digits, as a spreadsheet shows it. The others come from a second pass.
	exact, err := book.Rows(name)
	if err != nil {
		return 0, err
	}
	defer exact.Close()
	isLong := regexp.MustCompile(`^-?\d(\.\d+)?E\+\d\d$`).MatchString
	for behind := 1; rows.Next() && ctx.Err() == nil; behind++ {
		cells, err := rows.Columns()
		if err != nil {
			return 0, err
		}
		var stored []string
		for i, cell := range cells {
			if day, ok := strings.CutSuffix(cell, "T00:00:00"); ok && len(day) == len("2024-01-31") {
				cells[i] = day
			} else if strings.Contains(cell, "E+") && isLong(cell) {
				for ; behind > 0 && exact.Next(); behind-- {
					stored, _ = exact.Columns(excelize.Options{RawCellValue: true})
				}
				cells[i] = stored[i]
			}
		}
		width = max(width, len(cells))
		if err := out.Write(cells); err != nil {
			return 0, err
		}
	}
	out.Flush()
	return width, errors.Join(rows.Error(), out.Error(), context.Cause(ctx))
}
