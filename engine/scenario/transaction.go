package scenario

import (
	"cmp"
	"slices"
)

// ResolveTransactions returns a copy of events, in the same order, for code that derives settings from them without
// a run. A command that the console queued has the time of its EXEC. One that has no effect on settings, because it
// is expected to fail or its transaction does not execute, has an empty Command.
func ResolveTransactions(events []Event) []Event {
	resolved, order := slices.Clone(events), make([]int, len(events))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(events[a].At, events[b].At) })

	var queued []int
	isInTransaction := false
	for _, i := range order {
		event := events[i]
		if event.Fails {
			resolved[i].Command = ""
		}
		switch action := event.Action().(type) {
		case Restart, Promote: // the console is disconnected
			queued, isInTransaction = nil, false
		case RedisAction, OnShard:
			redisCommand, _ := action.(RedisCommand)
			switch isOneWord := len(redisCommand) == 1; {
			case !event.Console:
			case isOneWord && redisCommand.HasPrefix("MULTI"):
				isInTransaction = isInTransaction || !event.Fails
			case redisCommand.HasPrefix("EXEC") && !event.Fails:
				for _, j := range queued {
					resolved[j].At, resolved[j].Command = event.At, events[j].Command
				}
				fallthrough
			case redisCommand.HasPrefix("EXEC"), isOneWord && redisCommand.HasPrefix("DISCARD"):
				queued, isInTransaction = nil, false
			case isInTransaction && !event.Fails:
				queued, resolved[i].Command = append(queued, i), ""
			}
		}
	}
	return resolved
}
