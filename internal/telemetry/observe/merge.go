package observe

import "slices"

// Merge adds another case run's reads. The two share no memory afterwards.
func (o *Observed) Merge(other Observed) {
	o.merge(other.Activity)
	o.RunHashes = union(o.RunHashes, other.RunHashes)
	o.RootEndedEarly = o.RootEndedEarly || other.RootEndedEarly
	o.ToolCalls += other.ToolCalls
	if len(other.UnseenTools) > 0 {
		o.UnseenTools = union(o.UnseenTools, other.UnseenTools)
	}
	if len(other.RealRetrievers) > 0 {
		o.RealRetrievers = union(o.RealRetrievers, other.RealRetrievers)
	}
	o.LatencyMs += other.LatencyMs
	for name, activity := range other.Agents {
		o.mergeAgent(name, activity)
	}
}

func (o *Observed) mergeAgent(name string, other Activity) {
	if o.Agents == nil {
		o.Agents = map[string]Activity{}
	}
	activity := o.Agents[name]
	activity.merge(other)
	o.Agents[name] = activity
}

// merge keeps a's lists sorted and distinct; other's need not be.
func (a *Activity) merge(other Activity) { a.combine(other, union) }

// append is merge for many small activities in a row, and leaves the sorting
// to a later merge.
func (a *Activity) append(other Activity) {
	a.combine(other, func(list, more []string) []string { return append(list, more...) })
}

func (a *Activity) combine(other Activity, join func(list, more []string) []string) {
	for key := range surfaceOfHash {
		*a.hashes(key) = join(*a.hashes(key), *other.hashes(key))
	}
	a.Checkpoints = join(a.Checkpoints, other.Checkpoints)
	a.CutShort = join(a.CutShort, other.CutShort)
	a.Dialects = join(a.Dialects, other.Dialects)
	for model, checkpoints := range other.Models {
		if a.Models == nil {
			a.Models = map[string][]string{}
		}
		a.Models[model] = join(a.Models[model], checkpoints)
	}
	a.ModelCalls += other.ModelCalls
	a.InputTokens += other.InputTokens
	a.OutputTokens += other.OutputTokens
	a.CallsWithoutUsage += other.CallsWithoutUsage
	a.ModelLatencyMs += other.ModelLatencyMs
}

// union adds to a sorted set. It never returns nil, so JSON shows a list.
func union(set, more []string) []string {
	if set == nil {
		set = []string{}
	}
	for _, item := range slices.Sorted(slices.Values(more)) {
		if at, found := slices.BinarySearch(set, item); !found && item != "" {
			set = slices.Insert(set, at, item)
		}
	}
	return set
}
