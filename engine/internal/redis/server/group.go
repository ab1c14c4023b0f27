package server

// GroupID labels keys whose metrics are reported together. The caller decides what a
// group means, such as a workload or a key pattern. Group 0 is the default.
type GroupID uint16

// MaxGroups is the number of distinct GroupIDs.
const MaxGroups = 1 << 15

// Stratum says how many keys a stored key represents. It is independent of the key's group.
type Stratum uint8

// The strata. Without key sampling they are the same.
const (
	Unsampled Stratum = iota // represents only itself
	Sampled                  // represents Options.Sample keys
)

// partition holds the counts of one group's keys in one stratum.
type partition struct {
	Counts
	// expirationLag runs from a key's expire time to its deletion; evictionAge from its last write to its eviction.
	expirationLag, evictionAge Histogram

	weight int64
	// dead and expiringByStep belong to deadKeyCounter.
	dead           totals
	expiringByStep *[deadKeyStepCount]totals
}

// partitionID is a GroupID, followed by one bit for the Stratum if the node uses key sampling.
type partitionID uint16

// SelectGroup sets the group and the stratum of the requests that follow, and of the keys that they write.
// The group must be less than MaxGroups.
func (n *Node) SelectGroup(group GroupID, stratum Stratum) {
	stratumBits := n.sampling.stratumBits
	n.selectPartition(partitionID(group)<<stratumBits | partitionID(stratum)&stratumBits)
}

func (n *Node) selectPartition(id partitionID) {
	if int(id) >= len(n.partitions) {
		n.addPartitions(id)
	}
	n.partition, n.partitionID = &n.partitions[id], id
}

func (n *Node) addPartitions(lastID partitionID) {
	for id := len(n.partitions); id <= int(lastID); id++ {
		weight := int64(1)
		if n.stratumOf(id) == Sampled {
			weight = n.sampling.factor
		}
		n.partitions = append(n.partitions, partition{weight: weight})
	}
}

func (n *Node) stratumOf(id int) Stratum { return Stratum(partitionID(id) & n.sampling.stratumBits) }

func (n *Node) groupPartitions(group GroupID) []partition {
	stratumBits, count := n.sampling.stratumBits, len(n.partitions)
	return n.partitions[min(int(group)<<stratumBits, count):min((int(group)+1)<<stratumBits, count)]
}

// GroupCounts returns a group's counts, scaled to the whole server.
func (n *Node) GroupCounts(group GroupID) (counts Counts) {
	partitions := n.groupPartitions(group)
	for i := range partitions {
		counts.Add(&partitions[i].Counts, partitions[i].weight)
	}
	return counts
}

// StratumCounts returns the counts of a stratum's stored keys in all groups, without scaling.
func (n *Node) StratumCounts(stratum Stratum) (counts Counts) {
	for id := range n.partitions {
		if n.stratumOf(id) == stratum {
			counts.Add(&n.partitions[id].Counts, 1)
		}
	}
	return counts
}

// MergeHistograms adds a group's expiration lags and ages at eviction to the given histograms, without scaling.
func (n *Node) MergeHistograms(group GroupID, expirationLag, evictionAge *Histogram) {
	partitions := n.groupPartitions(group)
	for i := range partitions {
		expirationLag.Merge(&partitions[i].expirationLag)
		evictionAge.Merge(&partitions[i].evictionAge)
	}
}
