package fuzzy

import (
	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/sqlrules"
	"github.com/fmsql/fmsql/models/sqlgen"
)

// PlanSQL implements sqlgen.Portable.
func (m *Written) PlanSQL(p *sqlgen.Plan) { sqlrules.PlanWritten(p, m.Description, m.engine) }

// PlanSQL implements sqlgen.Portable.
func (m *Learned) PlanSQL(p *sqlgen.Plan) {
	sqlrules.PlanLearned(p, m.Description, engine.Compile(m.Base()))
}
