package topk_test

import (
	"fmt"

	"github.com/fmsql/fmsql/models/topk"
)

func ExampleSelect() {
	scores := []float32{0.2, 0.9, 0.5, 0.7}
	seen := topk.NewSet(len(scores))
	seen.Add(1)
	fmt.Println(topk.Select(nil, scores, 2, seen))
	// Output: [{3 0.7} {2 0.5}]
}
