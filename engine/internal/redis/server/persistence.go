package server

import (
	"slices"
	"time"
)

// No file is written: an RDB snapshot is a list of keys, and the AOF is only a size.

// Estimates that affect only the duration of a child process and of a load.
const (
	saveCostPerKey = time.Microsecond
	loadCostPerKey = time.Microsecond
	// rdbOverheadBytes is a snapshot's header and checksum.
	rdbOverheadBytes = 100
)

type persistenceState struct {
	// childExitTime is when the forked child exits, or 0 if there is no child.
	childExitTime time.Duration
	// pendingSnapshot is the snapshot that the child is writing, if any. A snapshot is immutable.
	pendingSnapshot *snapshot
	snapshot        *snapshot
	// An AOF rewrite ends with a file of rewrittenAOFBytes: its base, plus the commands logged meanwhile.
	rewriting         bool
	rewrittenAOFBytes int64

	aofBytes, aofDeletes int64
	lastLoad             LoadReport
	startedAt            time.Duration
}

type snapshot struct {
	records         []keyRecord
	bytes, deadKeys int64
}

// LoadReport counts what a restart did with the keys in the file.
type LoadReport struct {
	Loaded int64
	// Dead keys in an RDB file are Dropped. Those in an AOF are loaded, counted as Dead, and expire
	// afterwards.
	Dropped, Dead int64
}

// Persistence is the state of the files. The sizes are estimates, without compression.
type Persistence struct {
	Saving    bool `json:"rdb_bgsave_in_progress"`
	Rewriting bool `json:"aof_rewrite_in_progress"`
	// RDBDeadKeys were already dead when the snapshot was taken. Redis writes them to the file anyway.
	RDBBytes        int64 `json:"rdb_size"`
	RDBKeys         int64 `json:"rdb_keys"`
	RDBDeadKeys     int64 `json:"rdb_dead_keys"`
	LastLoadKeys    int64 `json:"rdb_last_load_keys_loaded"`
	LastLoadExpired int64 `json:"rdb_last_load_keys_expired"`
	AOFBytes        int64 `json:"aof_current_size"`
	// AOFDeletes counts all logged deletions, which include every expiration and eviction.
	AOFDeletes int64 `json:"aof_deletes"`
}

// Persistence returns the state of the files.
func (n *Node) Persistence() Persistence {
	d := &n.persistence
	p := Persistence{
		Saving: d.hasActiveChild() && !d.rewriting, Rewriting: d.rewriting, AOFBytes: d.aofBytes, AOFDeletes: d.aofDeletes,
		LastLoadKeys: d.lastLoad.Loaded, LastLoadExpired: d.lastLoad.Dropped,
	}
	if s := d.snapshot; s != nil {
		p.RDBBytes, p.RDBKeys, p.RDBDeadKeys = s.bytes, int64(len(s.records)), s.deadKeys
	}
	return p
}

func (d *persistenceState) hasActiveChild() bool { return d.childExitTime > 0 }

func (d *persistenceState) appendToAOF(c *Change) {
	d.aofBytes += c.Bytes
	d.rewrittenAOFBytes += c.Bytes
	if c.op == opDelete {
		d.aofDeletes++
	}
}

// copyAllRecords copies every key, including dead keys: neither RDB nor AOF omits them.
func (n *Node) copyAllRecords() []keyRecord {
	records := make([]keyRecord, 0, n.Stats().Keys)
	for i := range n.dbs {
		n.forEachInDict(&n.dbs[i].keys, func(id EntryID) {
			r := n.copyRecord(&n.dbs[i], id)
			if r.payload != nil {
				*r.payload = r.payload.clone()
			}
			records = append(records, r)
		})
	}
	return records
}

func (n *Node) takeSnapshot() *snapshot {
	const headerBytes, expireBytes = 4, 9
	s := &snapshot{records: n.copyAllRecords(), bytes: rdbOverheadBytes}
	for i := range s.records {
		r := &s.records[i]
		s.bytes += headerBytes + int64(r.spec.keySize) + r.valueBytes()
		if r.expireAt != NoExpire {
			s.bytes += expireBytes
		}
		if n.isRecordExpired(r) {
			s.deadKeys++
		}
	}
	return s
}

func (n *Node) isRecordExpired(r *keyRecord) bool {
	return r.expireAt != NoExpire && r.expireAt < n.UnixMilli()
}

// fork starts a child process. While it runs, reads do not update LRU state and dicts avoid resizing.
func (n *Node) fork(keys int, pendingSnapshot *snapshot) {
	if !n.persistence.hasActiveChild() {
		n.persistence.childExitTime, n.persistence.pendingSnapshot = n.busyUntil+time.Duration(keys+1)*saveCostPerKey, pendingSnapshot
		n.updateLRUClock()
	}
}

func (n *Node) reapChild() {
	d := &n.persistence
	if !d.hasActiveChild() || n.now < d.childExitTime {
		return
	}
	if d.pendingSnapshot != nil {
		d.snapshot = d.pendingSnapshot
	}
	if d.rewriting {
		d.aofBytes = d.rewrittenAOFBytes
	}
	d.childExitTime, d.pendingSnapshot, d.rewriting = 0, nil, false
}

// Save takes a snapshot as SAVE does, or in a forked child as BGSAVE does. It returns false if a child is
// already running.
func (n *Node) Save(background bool) bool {
	if n.persistence.hasActiveChild() {
		return false
	}
	if s := n.takeSnapshot(); background {
		n.fork(len(s.records), s)
	} else {
		n.persistence.snapshot = s
		n.blockThread(time.Duration(len(s.records)) * saveCostPerKey)
	}
	return true
}

// RewriteAOF starts a child that replaces the AOF with the current keys. It returns false if a child is
// already running.
func (n *Node) RewriteAOF() bool {
	if n.persistence.hasActiveChild() {
		return false
	}
	s := n.takeSnapshot()
	if !n.config.AOFPreamble {
		s.bytes = 0
		for _, r := range s.records {
			s.bytes += (&Change{keyRecord: r}).commandBytes()
		}
	}
	n.fork(len(s.records), nil)
	n.persistence.rewriting, n.persistence.rewrittenAOFBytes = true, s.bytes
	return true
}

// Restart stops the server and loads the AOF, which has every write, or else the last snapshot, if any. It
// resets INFO's counters.
func (n *Node) Restart(fromAOF bool) LoadReport {
	var records []keyRecord
	if fromAOF {
		records = n.copyAllRecords()
	} else if n.persistence.snapshot != nil {
		records = n.persistence.snapshot.records
	}
	// The flush and the reload are propagated to neither the AOF nor a replica.
	hasReplica, busyUntil, stall := n.replication.hasReplica, n.busyUntil, n.maxStall
	appendOnly := n.config.AppendOnly
	n.replication.hasReplica, n.config.AppendOnly = false, false
	n.FlushAll(false)
	n.advanceLazyFree(never)
	n.busyUntil, n.maxStall = busyUntil, stall
	n.persistence.childExitTime, n.persistence.pendingSnapshot, n.persistence.rewriting, n.persistence.startedAt = 0, nil, false, n.now
	n.activeExpire.timeLimitExit, n.activeExpire.paused = false, false
	n.eviction.pool = evictionPool{}
	n.updateLRUClock()
	n.PurgeDirtyPages()
	n.persistence.lastLoad = n.loadRecords(records, !fromAOF && !n.replication.isReplica)
	n.replication.hasReplica, n.config.AppendOnly = hasReplica, appendOnly
	n.ResetStats()
	n.updateFastPath()
	return n.persistence.lastLoad
}

// loadRecords fills an empty node. Like Redis, it sizes the tables for all of the file's keys, dead or not.
func (n *Node) loadRecords(records []keyRecord, dropDead bool) (report LoadReport) {
	defer n.Select(n.db.index)
	for i := range records {
		r := records[i]
		if n.Select(int(r.db)); i == 0 || r.db != records[i-1].db {
			n.reserveForRecords(records[i:])
		}
		if n.isRecordExpired(&r) && dropDead {
			report.Dropped++
			n.recordMissReason(r.key, missExpired)
			continue
		}
		if report.Loaded++; n.isRecordExpired(&r) {
			report.Dead++
		}
		if r.payload != nil {
			r.payload = new(r.payload.clone())
		}
		n.entryAt(n.restoreRecord(0, &r)).setLRUBits(r.lruBits)
	}
	n.blockThread(time.Duration(len(records)) * loadCostPerKey)
	return report
}

// reserveForRecords sizes the selected database's dicts for the leading records that belong to it.
func (n *Node) reserveForRecords(records []keyRecord) {
	if end := slices.IndexFunc(records, func(r keyRecord) bool { return r.db != records[0].db }); end >= 0 {
		records = records[:end]
	}
	expires := 0
	for i := range records {
		if records[i].expireAt != NoExpire {
			expires++
		}
	}
	n.ReserveBuckets(len(records), expires)
}

// ReserveBuckets sizes the selected database's dicts for keys about to be loaded, unless they are already
// allocated.
func (n *Node) ReserveBuckets(keys, expires int) {
	if d := &n.db.keys; d.buckets() == 0 && keys > 0 {
		n.resize(d, d.bucketsFor(keys))
	}
	if d := &n.db.expires; d.buckets() == 0 && expires > 0 {
		n.resize(d, d.bucketsFor(expires))
	}
}
