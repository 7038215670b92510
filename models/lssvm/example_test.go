package lssvm_test

import (
	"context"
	"fmt"
	"log"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/lssvm"
	"github.com/fmsql/fmsql/value"
)

// Comfort lies between two temperatures, which no straight line could learn.
func Example() {
	table := features.NewTable("degrees", "comfortable")
	for degrees := range int64(40) {
		table.Append(value.Int(degrees), value.Bool(degrees >= 17 && degrees <= 25))
	}
	options, err := models.ParseOptions(lssvm.Family, `{}`)
	if err != nil {
		log.Fatal(err)
	}
	request := models.Request{Options: options, Table: table, Target: "comfortable"}
	model, err := models.Train(context.Background(), request)
	if err != nil {
		log.Fatal(err)
	}
	scorer := model.NewScorer()
	for _, degrees := range []float64{8.5, 21.5, 33.5} {
		var result models.Result
		if err := scorer.Score([]value.Value{value.Float(degrees)}, models.WantPrediction, &result); err != nil {
			log.Fatal(err)
		}
		fmt.Println(degrees, result.Prediction)
	}
	// Output:
	// 8.5 0
	// 21.5 1
	// 33.5 0
}
