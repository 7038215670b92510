package engine_test

import (
	"fmt"
	"log"

	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/fcl"
)

func Example() {
	document, err := fcl.Parse(`FUNCTION_BLOCK fan
		VAR_INPUT heat : REAL; END_VAR
		VAR_OUTPUT speed : REAL; END_VAR
		FUZZIFY heat TERM cool := (18, 1) (30, 0); TERM hot := (18, 0) (30, 1); END_FUZZIFY
		DEFUZZIFY speed TERM off := 0; TERM full := 100; METHOD : COGS; END_DEFUZZIFY
		RULEBLOCK
			RULE 1 : IF heat IS cool THEN speed IS off;
			RULE 2 : IF heat IS hot THEN speed IS full;
		END_RULEBLOCK
		END_FUNCTION_BLOCK`)
	if err != nil {
		log.Fatal(err)
	}
	run := engine.Compile(document.Base).NewRun()
	run.Set(0, 27)
	run.Fire()
	fmt.Println(run.Strengths(), run.Number(0))
	// Output: [0.25 0.75] 75
}
