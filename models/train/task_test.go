package train_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/modeltest"
	"github.com/fmsql/fmsql/value"
)

// generate makes 600 rows of columns written as name:kind.
func generate(columns string, seed uint64) *features.Table {
	random, table := rand.New(rand.NewPCG(seed, 1)), features.NewTable()
	var kinds []string
	for _, column := range strings.Fields(columns) {
		name, kind, _ := strings.Cut(column, ":")
		table.Columns, kinds = append(table.Columns, &features.Column{Name: name}), append(kinds, kind)
	}
	for i := range 600 {
		row := make([]value.Value, len(kinds))
		for c, kind := range kinds {
			of := func(words ...string) value.Value { return value.String(words[random.IntN(len(words))]) }
			row[c] = map[string]value.Value{
				"id": value.Int(random.Int64N(40)), "code": value.String(fmt.Sprint("k", random.IntN(40))),
				"unique": value.Int(int64(i)), "few": of("north", "south", "east"), "real": value.Float(random.Float64()),
				"stars": value.Int(1 + random.Int64N(5)), "flag": value.Int(random.Int64N(2)), "thumb": of("Up", "down"),
				"counts": value.Int(int64(1 + math.Exp(2*random.NormFloat64()))), "large": value.Int(100 + random.Int64N(99)),
				"tail": value.Float(math.Exp(2 * random.NormFloat64())), "date": of("2024-01-05", "2024-02-07"),
				"money": value.String(fmt.Sprintf("$%.2f", 90*random.Float64())), "kg": value.String(fmt.Sprint(i, " kg")),
				"trend": value.Int(1 + int64(row[0].Float())/10), "same": row[max(c-1, 0)],
			}[kind]
		}
		table.Append(row...)
	}
	return table
}

func TestReadingsOfSources(t *testing.T) {
	for _, c := range []struct{ columns, target, options, want string }{
		{"sqft:id rooms:id price:large", "price", "", "regression [sqft rooms]"},
		{"region:few smoker:thumb charges:stars", "charges", "", "regression [region smoker]"},
		{"make:code model:code price:counts", "price", "", "regression [make model]"},
		{"a:id b:id y:trend", "y", "", "regression [a b]"},
		{"city:code job:code churn:flag", "churn", "", "classification [city job]"},
		{"c1:id c2:id c3:stars", "c3", "", `recommendation [c1 c2] ["c1" is taken as the user`},
		{"c1:id c2:id c3:flag", "c3", "", `pass {"user":"c1","item":"c2"} or {"numeric":["c1","c2"]}`},
		{"c1:id c2:code c3:few", "", "", "ranking [c1 c2]"},
		{"c1:id c2:code c3:few c4:counts", "", "", "cannot tell who and what"},
		{"taster_id:id wine_id:id mood:few rating:stars", "rating", "", "recommendation [taster_id wine_id]"},
		{"asin:code remarks:few reviewerID:code reviewerName:code overall:stars", "overall", "", "recommendation [reviewerID asin]"},
		{"title:code country:few customer_no:id", "", "", "ranking [customer_no title]"},
		{"InvoiceNo:id StockCode:code InvoiceDate:date price:real CustomerID:id", "", "", "ranking [CustomerID StockCode"},
		{"session:id artist:code trackid:id", "", "", "ranking [session trackid]"},
		{"user:id country:few wine:id", "", "", "cannot tell who and what"},
		{"user:id product_id:id item_id:same", "", "", "ranking [user product_id]"},
		{"user:id book:id movie:id", "", "", `pass {"item":"book"} or {"item":"movie"}`},
		{"customerID:unique product:few age:id score:stars", "score", "", "regression"},
		{"customer:id product:id discount:real revenue:large", "revenue", "", `regression [customer product discount] ["revenue" does not`},
		{"user:id item:id hour:id clicked:flag", "clicked", "", "classification"},
		{"user:id artist:id y:counts", "y", "", `ranking [user artist] ["y" is read as a quantity`},
		{"customer:id sku:id day:date qty:stars", "qty", "", "ranking [customer sku"},
		{"user:id artist:id y:counts", "y", `{"task":"recommendation"}`, "recommendation"},
		{"customer:id sku:id spend:tail", "spend", "", `pass {"task":"ranking"} or {"task":"recommendation"}`},
		{"user:id item:id y:thumb", "y", "", "recommendation [user item]"},
		{"user:id item:id y:few", "y", `{"user":"user","item":"item"}`, "map them to numbers"},
		{"x:real y:thumb", "y", "", "classification"},
		{"x:real y:money", "y", "", "regression [x] [the target \"y\" is read as amounts in $"},
		{"x:real y:kg", "y", "", "text that mostly differs"},
		{"x:real wine_class:stars", "wine_class", "", "classification"},
	} {
		for seed := range uint64(2) {
			problem, err := modeltest.PrepareToy(t, generate(c.columns, seed), c.target, c.options)
			got := fmt.Sprint(err)
			if err == nil {
				got = fmt.Sprint(problem.Task, " ", problem.Inputs.Names(), " ", problem.Notes)
			}
			if !strings.Contains(got, c.want) {
				t.Errorf("%+v: got %s", c, got)
			}
		}
	}
}

func namesOutliers(note string) bool { return strings.Contains(note, `"outliers"`) }

func TestOnlyWildTargetsAreCapped(t *testing.T) {
	for seed := range uint64(5) {
		for kind, wild := range map[string]int64{"large": 1500, "stars": 44, "flag": -99, "tail": 999999999} {
			table := generate("x:real y:"+kind, seed)
			clean, err := modeltest.PrepareToy(t, table, "y", "")
			if err != nil || slices.ContainsFunc(clean.Notes, namesOutliers) {
				t.Fatalf("%s, seed %d: %v, %v", kind, seed, err, clean.Notes)
			}
			table.Append(value.Float(0.5), value.Int(wild))
			got, _ := modeltest.PrepareToy(t, table, "y", "")
			if got.Task != clean.Task || got.Rows != table.Rows || got.Target.Low != clean.Target.Low ||
				got.Target.High != clean.Target.High || got.Target.Labels.Len() != clean.Target.Labels.Len() ||
				!strings.Contains(got.Notes[0], fmt.Sprint(wild, " in row 601")) {
				t.Errorf("%s, seed %d: %s, %v", kind, seed, got.Task, got.Notes)
			}
			if kept, _ := modeltest.PrepareToy(t, table, "y", `{"outliers":"keep"}`); kept.Target.Low != float64(wild) && kept.Target.High != float64(wild) {
				t.Errorf("%s: the target is %+v", kind, kept.Target)
			}
		}
	}
}
