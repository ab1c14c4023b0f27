package sizing

import (
	"maps"
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// Report is the current result of a search. It is complete when Plan returns no pending trials.
type Report struct {
	// Window is the part of each run that the hit rates and the other results cover.
	Window *message.Message `json:"window"`
	Curve  *Curve           `json:"curve,omitzero"`
	// Recommendations has one entry per requested target: hit rate, then dead memory.
	Recommendations []Recommendation   `json:"answers"`
	Notices         []*message.Message `json:"notices"`
	// Runs has every result that the report uses, in a deterministic order.
	Runs []Result `json:"runs"`
}

// Recommendation has the recommended settings and the options that were compared.
type Recommendation struct {
	Summary *message.Message `json:"summary"`
	// CPUCost describes the CPU usage of the recommendation, if it was measured.
	CPUCost *message.Message `json:"price,omitzero"`
	// Settings is empty if there is nothing to recommend.
	Settings scenario.Config `json:"settings,omitempty"`
	// Conf is Settings as lines for redis.conf.
	Conf  []string `json:"conf,omitempty"`
	Table Table    `json:"table"`
}

// Table has formatted cells.
type Table struct {
	Columns []*message.Message `json:"columns"`
	Rows    [][]string         `json:"rows"`
	// RecommendedRow is an index in Rows, or -1.
	RecommendedRow int `json:"chosen"`
}

func (a *Recommendation) setSettings(settings scenario.Config) {
	a.Settings = settings
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		a.Conf = append(a.Conf, name+" "+settings[name])
	}
}

// planner lets a search be written as sequential code. Requesting a missing result adds its trial to
// pending, and the search returns until the next call to Plan.
type planner struct {
	*Search
	results   map[Trial]Result
	requested map[Trial]bool
	pending   []Trial
	report    Report
}

// Plan returns the report for results, and the pending trials.
func (search *Search) Plan(results []Result) (Report, []Trial, error) {
	p := planner{Search: search, results: map[Trial]Result{}, requested: map[Trial]bool{}, report: Report{Window: search.describeWindow()}}
	for _, r := range results {
		p.results[r.Trial] = r
	}
	if len(search.policies) > 0 {
		p.noteOmittedEvents(memoryPaths)
		if err := p.planMemory(); err != nil {
			return Report{}, nil, err
		}
	}
	if search.maxDeadRatio > 0 {
		p.noteOmittedEvents(expirationPaths)
		if err := p.planDeadMemory(); err != nil {
			return Report{}, nil, err
		}
	}
	samplingFactor := 1
	for _, r := range p.report.Runs {
		samplingFactor = max(samplingFactor, r.SamplingFactor)
	}
	if samplingFactor > 1 {
		p.addNotice(message.New("sizing.sampled", "Key sampling simulated as few as 1 key in {0}. Sizes are for the whole server; CPU and stalls are omitted.", samplingFactor))
	}
	if slices.ContainsFunc(p.report.Runs, func(r Result) bool { return r.EndedEarly }) {
		p.addNotice(message.New("sizing.cutShort", "Some runs ended early because of overload or too many keys. They are excluded from recommendations."))
	}
	return p.report, p.pending, nil
}

func (search *Search) describeWindow() *message.Message {
	if search.warmUpRatio == 0 {
		return message.New("sizing.wholeRun", "measured over the whole run")
	}
	return message.New("sizing.afterWarmUp", "measured over the last {0} of the run", units.FormatPercent(1-search.warmUpRatio))
}

func (p *planner) addNotice(m *message.Message) { p.report.Notices = append(p.report.Notices, m) }

func (p *planner) requestResult(t Trial) (Result, bool) {
	r, done := p.results[t]
	switch {
	case p.requested[t]:
	case done:
		p.report.Runs = append(p.report.Runs, r)
	default:
		p.pending = append(p.pending, t)
	}
	p.requested[t] = true
	return r, done
}

// seedResults is one trial's results over all the seeds.
type seedResults []Result

func (p *planner) requestAllSeeds(t Trial) (seedResults, bool) {
	var s seedResults
	for t.SeedOffset = 0; t.SeedOffset < p.seedCount; t.SeedOffset++ {
		if r, done := p.requestResult(t); done {
			s = append(s, r)
		}
	}
	return s, len(s) == p.seedCount
}

func (s seedResults) allSatisfy(predicate func(Result) bool) bool {
	return !slices.ContainsFunc(s, func(r Result) bool { return !predicate(r) })
}

func (s seedResults) summarize(getValue func(Result) float64) (minimum, mean, maximum float64) {
	minimum, maximum = getValue(s[0]), getValue(s[0])
	for _, r := range s {
		minimum, mean, maximum = min(minimum, getValue(r)), mean+getValue(r)/float64(len(s)), max(maximum, getValue(r))
	}
	return minimum, mean, maximum
}

func (s seedResults) mean(getValue func(Result) float64) float64 {
	_, mean, _ := s.summarize(getValue)
	return mean
}

// hasTimings reports whether CPU and stalls were measured. Key sampling omits them.
func (s seedResults) hasTimings() bool { return s[0].SamplingFactor == 1 }

// maskUnlessTimed returns cell, or missingCell if the runs have no timings.
func (s seedResults) maskUnlessTimed(cell string) string {
	if !s.hasTimings() {
		return missingCell
	}
	return cell
}

const missingCell = "–"

// formatRange formats the minimum and maximum of a ratio, with enough digits to distinguish seeds.
func (s seedResults) formatRange(getValue func(Result) float64) string {
	minimum, _, maximum := s.summarize(getValue)
	return units.FormatFixed(100*minimum, 2) + "–" + units.FormatFixed(100*maximum, 2) + "%"
}
