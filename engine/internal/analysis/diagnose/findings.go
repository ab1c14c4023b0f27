package diagnose

import (
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

// Severity is the urgency of a finding.
type Severity string

// A note is informational and does not make the server unhealthy.
const (
	severityCritical Severity = "critical"
	severityWarning  Severity = "warning"
	severityNote     Severity = "note"
)

// Finding is the result of one check.
type Finding struct {
	Severity Severity           `json:"severity"`
	Summary  *message.Message   `json:"summary"`
	Evidence []*message.Message `json:"evidence"`
	Advice   *message.Message   `json:"advice"`
	// fix is a setting that the starting scenario tries as a variant.
	fix setting
}

type setting struct{ name, value string }

func newFinding(severity Severity, summary, advice *message.Message, evidence ...*message.Message) *Finding {
	return &Finding{Severity: severity, Summary: summary, Advice: advice, Evidence: evidence}
}

func (f *Finding) addEvidence(evidence *message.Message) { f.Evidence = append(f.Evidence, evidence) }

func (r *serverInput) runChecks() []Finding {
	checks := []func() *Finding{
		r.checkRejectedWrites, r.checkEvictableKeys, r.checkThrashing, r.checkEarlyEviction, r.checkClientBuffers, r.checkExpireTimeCap, r.checkSlowScan, r.checkDeadKeys,
		r.checkLeak, r.checkMaxMemoryHeadroom, r.checkSystemMemoryHeadroom, r.checkFragmentation,
	}
	if r.IsReplica() { // a replica neither expires nor evicts keys, so those checks do not apply
		checks = []func() *Finding{r.reportReplicaRole, r.checkSystemMemoryHeadroom, r.checkFragmentation}
	}
	var found []*Finding
	for _, check := range checks {
		found = append(found, check())
	}
	findings := []Finding{}
	for _, severity := range [...]Severity{severityCritical, severityWarning, severityNote} {
		for _, f := range found {
			if f != nil && f.Severity == severity {
				findings = append(findings, *f)
			}
		}
	}
	return findings
}

func (r *serverInput) summarizeFindings(findings []Finding) (verdict *message.Message, healthy bool) {
	missing := slices.DeleteFunc([]string{"used_memory", "keys", "expired_keys", "evicted_keys"}, func(name string) bool {
		_, known := r.Number(name)
		return known
	})
	if limit, known := r.getMaxMemory(); !known {
		missing = append(missing, "maxmemory")
	} else if _, known := r.getPolicy(); !known && limit > 0 {
		missing = append(missing, "maxmemory-policy")
	}
	problemCount := len(slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Severity == severityNote }))
	switch {
	case !r.hasInfo:
		return message.New("diagnose.needInfo", "The settings are valid. Add the output of INFO for a diagnosis."), false
	case problemCount == 1:
		return message.New("diagnose.problem", "1 problem found."), false
	case problemCount > 1:
		return message.New("diagnose.problems", "{0} {0|problem|problems} found.", problemCount), false
	case len(missing) > 0:
		return message.New("diagnose.incomplete", "No problem found, but some checks were skipped because the input lacks {0}.", strings.Join(missing, ", ")), false
	}
	return message.New("diagnose.healthy", "This server looks healthy."), true
}

func (r *serverInput) reportReplicaRole() *Finding {
	return newFinding(severityWarning,
		message.New("diagnose.replica", "This INFO output is from a replica."),
		message.New("diagnose.replica.advice", "Provide the primary's INFO output. Expiration and eviction settings on a replica do not change its keys."),
		message.New("diagnose.replica.role", "role is {0}. A replica only applies the primary's deletions, so its expired_keys, evicted_keys and avg_ttl do not describe the workload.", r.Text("role")))
}
