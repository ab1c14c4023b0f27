package command

import (
	"github.com/keyfall-dev/keyfall/engine/internal/redis/alloc"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

func init() {
	registerCommands([]commandSpec{
		{"append", 3, 1, flagWriteDenyOOM, version.Always, (*Client).appendString},
		{"setrange", 4, 1, flagWriteDenyOOM, version.Always, (*Client).setrange},
		{"getrange", 4, 1, flagSingleRead, version.Always, (*Client).getrange},
		{"substr", 4, 1, flagSingleRead, version.Always, (*Client).getrange},
		{"setbit", 4, 1, flagWriteDenyOOM, version.Always, (*Client).setbit},
		{"getbit", 3, 1, flagSingleRead, version.Always, (*Client).getbit},
	})
}

const (
	maxStringSize = 512 << 20 // proto-max-bulk-len
	// One short SETRANGE can create the largest string, so above this size only the length is retained.
	maxEditedText = 1 << 20
	// A growing string preallocates its own size again, up to this limit (SDS_MAX_PREALLOC).
	maxPreallocation = 1 << 20
)

func (c *Client) appendString(args [][]byte) Reply {
	e, v := c.lookupString(args[1], server.LookupWrite)
	if !e.exists() {
		c.setKey(e, c.newStringValue(args[2]), server.NoExpire)
		return Int(int64(len(args[2])))
	}
	return Int(c.writeRange(e, v, v.Size, args[2]))
}

func (c *Client) setrange(args [][]byte) Reply {
	offset := c.parseInt(args[2])
	c.require(offset >= 0, "ERR offset is out of range")
	e, v := c.lookupString(args[1], server.LookupWrite)
	if len(args[3]) == 0 {
		return Int(v.Size)
	}
	return Int(c.writeRange(e, v, offset, args[3]))
}

func (c *Client) getrange(args [][]byte) Reply {
	start, stop := c.parseInt(args[2]), c.parseInt(args[3])
	_, v := c.lookupString(args[1], server.LookupRead)
	if stop < 0 && (start >= 0 || start <= stop) {
		stop = max(0, stop+v.Size) // unlike a list's range, this one stops at the first byte
	}
	text := c.getText(v)
	if start < 0 && stop < 0 {
		return Bulk("")
	}
	from, to := normalizeRange(start, stop, len(text))
	return Bulk(text[from:to])
}

// parseBitOffset returns a bit's byte, and its mask within it.
func (c *Client) parseBitOffset(arg []byte) (int64, byte) {
	const outOfRange = "ERR bit offset is not an integer or out of range"
	bit := c.parseIntAtLeast(0, arg, outOfRange)
	c.require(bit/8 < maxStringSize, outOfRange)
	return bit / 8, 0x80 >> (bit & 7)
}

func byteAt(v server.Value, offset int64) byte {
	if offset < 0 || offset >= v.Size || !hasText(v) {
		return 0
	}
	return v.String()[offset]
}

func (c *Client) getbit(args [][]byte) Reply {
	offset, mask := c.parseBitOffset(args[2])
	_, v := c.lookupString(args[1], server.LookupRead)
	return boolReply(offset >= 0 && offset < int64(len(c.getText(v))) && byteAt(v, offset)&mask != 0)
}

func (c *Client) setbit(args [][]byte) Reply {
	offset, mask := c.parseBitOffset(args[2])
	c.require(equalsKeyword(args[3], "0") || equalsKeyword(args[3], "1"), "ERR bit is not an integer or out of range")
	e, v := c.lookupString(args[1], server.LookupWrite)
	old := byteAt(v, offset)
	next := old &^ mask
	if equalsKeyword(args[3], "1") {
		next |= mask
	}
	c.writeRange(e, v, offset, []byte{next})
	return boolReply(old&mask != 0)
}

// writeRange writes text into a string, padding it with zeros up to the offset, and returns the new length.
func (c *Client) writeRange(e keyLookup, old server.Value, offset int64, text []byte) int64 {
	c.require(offset <= maxStringSize-int64(len(text)), "ERR string exceeds maximum allowed size (proto-max-bulk-len)")
	if c.hasFailed() {
		return 0
	}
	v := server.Value{Raw: true, Size: max(old.Size, offset+int64(len(text)))}
	if e.exists() {
		v.Spare = c.spareCapacityAfter(old, v.Size)
	}
	if hasText(old) && v.Size <= maxEditedText && (!c.replay || v.Size <= maxDecimalLength) {
		edited := make([]byte, v.Size)
		copy(edited, old.String())
		copy(edited[offset:], text)
		v.Text = string(edited)
	}
	c.setKey(e, v, c.getExpire(e))
	return v.Size
}

// spareCapacityAfter returns the unused capacity of a string that has grown to size.
func (c *Client) spareCapacityAfter(old server.Value, size int64) int64 {
	// The smallest SDS header has no capacity field, so such a string has no spare capacity.
	const minSizeWithCapacity = 32
	if size == old.Size {
		return old.Spare
	}
	capacity := old.Size + old.Spare
	if old.Spare == 0 && old.Size >= minSizeWithCapacity {
		capacity = c.capacityFor(old.Size)
		// SET trims a long string whose spare capacity exceeds a tenth of its length.
		if !c.version.Has(version.SetKeepsSpareCapacity) && !old.Raw && old.Size > 44 && capacity-old.Size > old.Size/10 {
			capacity = old.Size
		}
	}
	if size > capacity {
		capacity = c.capacityFor(size + min(size, maxPreallocation))
	}
	return capacity - size
}

// capacityFor returns the capacity of an SDS string that is allocated for the requested number of bytes.
func (c *Client) capacityFor(requested int64) int64 {
	if !c.version.Has(version.StringUsesSizeClass) {
		return requested
	}
	header := max(4, alloc.StringSize(requested)-requested)
	capacity := c.encodingRules().Quantum.Round(requested+header) - header
	switch header { // the header's fields must be able to hold it
	case 4:
		return min(capacity, 1<<8-1)
	case 6:
		return min(capacity, 1<<16-1)
	}
	return capacity
}
