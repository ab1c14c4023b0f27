package sizing

import (
	"slices"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// Schedule is the state of a search, and the trials that the host must start now.
type Schedule struct {
	Report Report  `json:"report"`
	Start  []Trial `json:"start"`
	// PendingCount is the number of trials that are known to be required and have no result.
	// The report is complete when it is 0. Otherwise the host schedules again after the next result.
	PendingCount int `json:"pendingCount"`
}

// ScheduleTrials selects the required trials that are not running, up to a total of maxRunning.
func (search *Search) ScheduleTrials(results []Result, running []Trial, maxRunning int) (Schedule, error) {
	report, pending, err := search.Plan(results)
	schedule := Schedule{Report: report, PendingCount: len(pending)}
	for _, trial := range pending {
		if len(running)+len(schedule.Start) < maxRunning && !slices.Contains(running, trial) {
			schedule.Start = append(schedule.Start, trial)
		}
	}
	return schedule, err
}

// LimitWorkers returns how many trials fit in a browser tab's memory at once,
// from 1 to coreCount, estimated from the peak key counts in results.
func LimitWorkers(coreCount int, results []Result) int {
	for _, r := range results {
		simulatedKeys := max(r.PeakKeys/float64(r.SamplingFactor), 1)
		coreCount = min(coreCount, int(scenario.MaxTotalKeys/simulatedKeys))
	}
	return max(coreCount, 1)
}

// RunTrials runs the scheduled trials on at most workerCount goroutines, until the report is complete.
func (search *Search) RunTrials(workerCount int, runTrial func(Trial) (Result, error)) (Report, error) {
	type outcome struct {
		result Result
		err    error
	}
	finished := make(chan outcome, workerCount)
	var results []Result
	var running []Trial
	for {
		schedule, err := search.ScheduleTrials(results, running, workerCount)
		if err != nil || schedule.PendingCount == 0 {
			return schedule.Report, err
		}
		for _, trial := range schedule.Start {
			go func() {
				result, err := runTrial(trial)
				finished <- outcome{result, err}
			}()
		}
		next := <-finished
		if next.err != nil {
			return Report{}, next.err
		}
		results = append(results, next.result)
		running = slices.DeleteFunc(append(running, schedule.Start...), func(t Trial) bool { return t == next.result.Trial })
	}
}
