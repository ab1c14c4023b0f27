package server

// lruList is a circular doubly linked list of all keys in access order, indexed by EntryID. Redis has no such
// list, which is why it samples; it is the baseline for Options.ExactLRU. Index 0 is the sentinel.
type lruList []struct{ older, newer EntryID }

func (o lruList) remove(id EntryID) {
	links := o[id]
	o[links.older].newer, o[links.newer].older = links.newer, links.older
}

func (o lruList) addNewest(id EntryID) {
	newest := o[0].older
	o[id].older, o[id].newer = newest, 0
	o[newest].newer, o[0].older = id, id
}

func (n *Node) updateExactLRU(id EntryID, sign int64) {
	if sign < 0 {
		n.exactLRU.remove(id)
		return
	}
	if missing := int(id) + 1 - len(n.exactLRU); missing > 0 {
		n.exactLRU = append(n.exactLRU, make(lruList, missing)...)
	}
	n.exactLRU.addNewest(id)
}

func (n *Node) selectExactLRUVictim() (*database, EntryID) {
	oldest := n.exactLRU[0].newer
	for i := range n.dbs[:n.dbsInUse] {
		if key := n.entryAt(oldest).key; n.dictFind(&n.dbs[i].keys, key, n.hash(key)) == oldest {
			return &n.dbs[i], oldest
		}
	}
	return nil, 0
}
