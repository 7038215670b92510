package sqlext_test

import (
	"database/sql"
	"errors"
	"fmt"
	"log"

	"github.com/fmsql/fmsql/sqlext"
	driver "github.com/mattn/go-sqlite3"
)

func ExampleOpen() {
	db, err := sqlext.Open(":memory:")
	if err != nil {
		log.Panic(err)
	}
	defer db.Close()

	db.MustExec(`CREATE TABLE orders(customer, product);
		INSERT INTO orders VALUES ('c1', 'tea'), ('c1', 'scones'), ('c2', 'tea'), ('c2', 'scones'), ('c3', 'tea'), ('c4', 'nails');
		SELECT fm_train('shop', 'orders', NULL)`)

	var products []string
	err = db.Select(&products, "SELECT item FROM ml_recommend('shop', ?) ORDER BY rank LIMIT 1", "c3")
	fmt.Println(products, err)

	err = db.Select(&products, "SELECT item FROM ml_recommend('cafe', ?)", "c3")
	fmt.Println(errors.Is(err, sqlext.ErrNoModel))
	// Output:
	// [scones] <nil>
	// true
}

func ExampleOpenDriver() {
	own := &driver.SQLiteDriver{ConnectHook: func(conn *driver.SQLiteConn) error {
		return conn.RegisterFunc("percent", func(share float64) int { return int(100 * share) }, true)
	}}
	db, err := sqlext.OpenDriver(own, ":memory:")
	if err != nil {
		log.Panic(err)
	}
	defer db.Close()

	var bucket int
	err = db.Get(&bucket, "SELECT percent(ml_random(1, 2))")
	fmt.Println(bucket, err)
	// Output: 43 <nil>
}

func ExampleRegister() {
	if err := sqlext.Register(); err != nil {
		log.Panic(err)
	}
	db, err := sql.Open("sqlite3", ":memory:")
	if err != nil {
		log.Panic(err)
	}
	defer db.Close()

	_, err = db.Exec("SELECT ml_predict('shop', 'c3', 'tea')")
	fmt.Println(errors.Is(sqlext.Classify(err), sqlext.ErrNoModel))
	// Output: true
}

func ExampleOnProgress() {
	sqlext.OnProgress(func(p sqlext.Progress) { log.Printf("%s: %s, %d of %d", p.Model, p.Stage, p.Done, p.Total) })
	defer sqlext.OnProgress(nil)
}

func ExampleReference() {
	for _, f := range sqlext.Reference() {
		if f.Name() == "ml_evaluate" {
			fmt.Println(f.Signature, f.Columns)
		}
	}
	// Output: ml_evaluate(name, source [, options]) [metric value baseline]
}
