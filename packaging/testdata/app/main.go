// Command app trains and recommends from a module of its own.
// Its arguments are three pieces of SQL: set-up, train, ask.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/fmsql/fmsql/sqlext"
)

func main() {
	db, err := sqlext.Open("movies.db")
	if err != nil {
		log.Fatal(err)
	}
	db.MustExec(os.Args[1])
	var answer string
	for _, query := range os.Args[2:] {
		if err := db.Get(&answer, query); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(answer)
}
