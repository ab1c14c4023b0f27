package metrics

import (
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

// Lookup returns the recorded or derived metric with the given name, which may have a scope:
// "hit_rate", "workload:product/keys". For an unknown name, the error suggests the nearest
// metric or the nearest of callerNames, which the caller has already handled itself.
// Whether a particular run has the scope and the metric is decided by [Series.Check].
func Lookup(name string, callerNames ...string) (Formula, error) {
	scope, id, hasScope := strings.CutLast(name, "/")
	if !hasScope {
		scope, id = "", name
	}
	var formulas []Formula
	for _, m := range registry {
		formulas = append(formulas, m.Formula())
	}
	var knownNames []string
	for _, f := range append(formulas, derivedMetrics...) {
		if f.id == id {
			return f.In(Scope(scope)), nil
		}
		knownNames = append(knownNames, f.id)
	}
	return Formula{}, message.NewUnknownName(id, append(knownNames, callerNames...))
}

// Has reports whether the run recorded every metric that e requires.
func (s *Series) Has(e Expr) bool {
	_, ok := s.Bind(e)
	return ok
}

// Check is Has with an error that names the unknown scope or the metric that was not recorded.
func (s *Series) Check(e Expr) error {
	for _, t := range e.Formula().terms() {
		if t.isOptional || s.findColumn(t) >= 0 {
			continue
		}
		var knownScopes []string
		for _, scope := range s.Scopes() {
			knownScopes = append(knownScopes, string(scope))
		}
		if len(knownScopes) > 0 && t.scope != RunScope && !slices.Contains(knownScopes, string(t.scope)) {
			return message.NewUnknownName(string(t.scope), knownScopes)
		}
		return message.New("metrics.notRecorded",
			`the run did not record "{0}"; enable the feature that it measures, turn off key sampling, or use another scope`, t.scope.qualify(t.metric.id))
	}
	return nil
}
