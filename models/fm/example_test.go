package fm_test

import (
	"context"
	"fmt"
	"log"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fm"
	"github.com/fmsql/fmsql/value"
)

// Neither input says anything of the target alone, and their pair says all.
func Example() {
	table := features.NewTable("drink", "weather", "enjoyed")
	drinks, weathers := []string{"tea", "lemonade"}, []string{"cold", "hot"}
	for row := range 100 {
		drink, weather := row%2, row/2%2
		table.Append(value.String(drinks[drink]), value.String(weathers[weather]), value.Bool(drink == weather))
	}
	options, err := models.ParseOptions(fm.Family, `{"task":"classification"}`)
	if err != nil {
		log.Fatal(err)
	}
	model, err := models.Train(context.Background(), models.Request{Options: options, Table: table, Target: "enjoyed"})
	if err != nil {
		log.Fatal(err)
	}
	scorer, result := model.NewScorer(), &models.Result{}
	for _, weather := range weathers {
		err := scorer.Score([]value.Value{value.String("tea"), value.String(weather)}, models.WantPrediction, result)
		fmt.Println(weather, result.Prediction, err)
	}
	// Output:
	// cold 1 <nil>
	// hot 0 <nil>
}

func ExampleReadLibFM() {
	model, err := fm.ReadLibFM("#global bias W0\n1\n#unary interactions Wj\n2\n3\n#pairwise interactions Vj,f\n4\n5\n")
	if err != nil {
		log.Fatal(err)
	}
	var result models.Result
	err = model.NewScorer().Score([]value.Value{value.String(`{"0":1, "1":1}`)}, models.WantScore, &result)
	fmt.Println(result.Score, err)
	// Output: 26 <nil>
}
