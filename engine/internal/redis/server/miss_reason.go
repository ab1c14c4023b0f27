package server

// missReason is why a key is absent. Redis does not record it; Keyfall stores it in two bits.
type missReason uint8

const (
	missNeverSet missReason = iota // or deleted by a command
	missExpired
	missEvicted
	// resident marks a key that exists, so that a miss on a generated key needs no dict search.
	resident
)

const (
	reasonsPerWord = 32
	// A larger key range is mostly unused, so tombstones cost less than a bitmap.
	maxBitmapKeys = 1 << 28
	// Key ranges past this count use tombstones too. A constant avoids a bounds check on every read.
	maxBitmapRanges = 128
)

// missReasonBitmaps has two bits for each tracked key of each key range.
type missReasonBitmaps [maxBitmapRanges][]uint64

// trackMissReasons grows a key range's bitmap to cover its first keys.
func (n *Node) trackMissReasons(rangeIndex int, keys uint64) {
	s := &n.keyRanges[rangeIndex]
	s.trackedKeys = max(s.trackedKeys, keys)
	if rangeIndex >= maxBitmapRanges || s.trackedKeys > maxBitmapKeys {
		return
	}
	oldWords, words := len(n.missReasons[rangeIndex]), int(s.trackedKeys/reasonsPerWord)+1
	n.missReasons[rangeIndex] = append(n.missReasons[rangeIndex], make([]uint64, words-oldWords)...)
	if oldWords > 0 && words > oldWords { // the added part of the range may already have resident keys
		n.forEachEntry(func(_ EntryID, e *entry) { n.setBitmapReason(e.key, resident) })
	}
}

// missReasonWord returns the bitmap word for key, or nil if key has no bitmap.
func (n *Node) missReasonWord(key Key) *uint64 {
	// A hashed key, or a key of a range past maxBitmapRanges, keeps high bits that make the index out of
	// range.
	words, i := n.missReasons[key>>keyRangeBits%maxBitmapRanges], uint64(key&^((maxBitmapRanges-1)<<keyRangeBits)/reasonsPerWord)
	if i < uint64(len(words)) {
		return &words[i]
	}
	return nil
}

func extractMissReason(word uint64, key Key) missReason {
	return missReason(word >> (key % reasonsPerWord * 2) & 3)
}

func (n *Node) setBitmapReason(key Key, reason missReason) (stored bool) {
	word, shift := n.missReasonWord(key), key%reasonsPerWord*2
	if word != nil {
		*word = *word&^(3<<shift) | uint64(reason)<<shift
	}
	return word != nil
}

func (n *Node) recordMissReason(key Key, reason missReason) {
	if !n.setBitmapReason(key, reason) && (key >= hashedKey || uint64(key%MaxKeyRangeSize) < n.keyRanges[key>>keyRangeBits].trackedKeys) {
		n.tombstones.record(key, reason)
	}
}
