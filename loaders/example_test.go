package loaders_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/fmsql/fmsql/loaders"
	"github.com/fmsql/fmsql/loaders/table"
	"github.com/fmsql/fmsql/sqlext/direct"
)

// The loaders of MovieLens and BibSonomy are called in the same way, with a folder or an archive.
func Example() {
	conn, err := direct.Open(":memory:", direct.ReadWrite)
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()

	report, err := table.Load(context.Background(), conn, "-", table.Options{
		Name:    "sales",
		Stdin:   strings.NewReader("day;price\n01/02/2024;1.200,50\n"),
		Options: loaders.Options{DateOrder: "dmy"}, // This file does not show whether the day comes first.
	})
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Print(report)
	// Output:
	// Loaded standard input (semicolon-separated, header on line 1)
	// sales: 1 row
	//   day    TEXT     dates; day first
	//   price  REAL     decimal comma
}
