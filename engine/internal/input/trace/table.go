package trace

import (
	"bytes"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/input/plaintext"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

// tableParser reads rows of cells. A list of keys is a table of one column.
type tableParser struct {
	row         rowSplitter
	columns     columnLayout
	columnCount int
	// header is skipped wherever it repeats, as in concatenated files.
	header    []byte
	isTwitter bool
	// timeUnit is 0 until it is inferred from the first row.
	timeUnit, ttlUnit time.Duration

	// These supply the values of columns that the table lacks.
	rate         float64
	valueSize    int
	ttl          time.Duration
	requestCount int64
}

func (p *tableParser) parse(line []byte, r *Request) (lineStatus, *message.Message) {
	c := &p.row
	if !c.split(line) {
		return lineMalformed, message.New("trace.unclosedCell", "the quote in column {0} is not closed on its line", c.columnCount()+1)
	}
	if c.columnCount() == 0 || string(line) == string(p.header) || isCodeFence(line) {
		return lineIgnored, nil
	}
	if extra := c.columnCount() - p.columnCount; extra > 0 {
		if !p.isTwitter {
			return lineInvalid, message.New("trace.wideRow", "this row has {0} {0|column|columns} and the table has {1}; quote any cell that contains the separator", c.columnCount(), p.columnCount)
		}
		// Twitter's keys are not quoted, and some hold commas.
		c.spans[1].end = c.spans[1+extra].end
		c.spans = append(c.spans[:2], c.spans[2+extra:]...)
	}
	if problem := p.fillRequest(r); problem != nil {
		if max(p.columns[timeRole], p.columns[keyRole], p.columns[opRole]) >= c.columnCount() {
			return lineMalformed, problem
		}
		return lineInvalid, problem
	}
	p.requestCount += int64(r.Count)
	return lineRequest, nil
}

func (p *tableParser) fillRequest(r *Request) (problem *message.Message) {
	if r.Time, problem = p.parseTime(); problem != nil {
		return problem
	}
	if r.Key = p.row.unquoteCell(p.columns[keyRole]); len(r.Key) == 0 {
		return p.locateError(keyRole, nil)
	}
	r.Op, r.KeySize, r.ValueSize, r.TTL, r.Count = Get, len(r.Key), p.valueSize, 0, 1
	if p.columns[opRole] != noColumn {
		var known bool
		if r.Op, known = parseOp(p.cell(opRole)); !known {
			return p.locateError(opRole, message.New("trace.op",
				`unknown operation "{0}"; expected get, set, add, replace, cas, append, prepend, incr, decr or delete`, p.formatCell(opRole)))
		}
	}
	if p.columns[sizeRole] != noColumn {
		if r.ValueSize, problem = p.parseInteger(sizeRole, 0, MaxSize); problem != nil {
			return problem
		}
	}
	if p.columns[keySizeRole] != noColumn {
		if r.KeySize, problem = p.parseInteger(keySizeRole, r.KeySize, MaxSize); problem != nil {
			return problem
		}
	}
	if p.columns[countRole] != noColumn {
		if r.Count, problem = p.parseInteger(countRole, 1, maxRepeatCount); problem != nil {
			return problem
		}
	}
	if p.columns[ttlRole] != noColumn {
		r.TTL, problem = p.parseTTL()
	} else if r.Op != Get {
		r.TTL = p.ttl
	}
	return problem
}

func (p *tableParser) cell(r role) []byte { return p.row.rawCell(p.columns[r]) }

func (p *tableParser) formatCell(r role) string { return plaintext.Truncate(string(p.cell(r))) }

// locateError attaches the role's name to problem. For an empty cell it reports that instead.
func (p *tableParser) locateError(r role, problem *message.Message) *message.Message {
	if len(p.cell(r)) == 0 {
		problem = message.New("trace.emptyCell", "column {0} is empty or missing", p.columns[r]+1)
	}
	return problem.Under(roleNames[r])
}

func (p *tableParser) parseTime() (time.Duration, *message.Message) {
	if p.columns[timeRole] == noColumn {
		return time.Duration(min(float64(p.requestCount)*1e9/p.rate, float64(2*maxTimeSpan))), nil
	}
	cell := p.cell(timeRole)
	if integer, ok := parseShortInteger(cell); ok && p.timeUnit != 0 {
		return time.Duration(integer) * p.timeUnit, nil
	}
	if number, ok := parseDecimal(cell, p.row.separator == ';'); ok {
		if p.timeUnit == 0 {
			p.timeUnit = inferTimeUnit(number.integer)
		}
		if at, ok := number.toDuration(p.timeUnit); ok {
			return at, nil
		}
	} else if at, ok := parseDate(cell); ok {
		return at, nil
	}
	return 0, p.locateError(timeRole, message.New("trace.time",
		`invalid time "{0}"; expected a number such as 1767225600.25, or a date such as 2026-01-01T09:30:00Z`, p.formatCell(timeRole)))
}

// parseInteger parses the role's cell as an integer from 0 to limit.
func (p *tableParser) parseInteger(r role, ifEmpty int, limit uint64) (int, *message.Message) {
	cell := p.cell(r)
	if integer, ok := parseShortInteger(cell); ok && integer <= limit {
		return int(integer), nil
	} else if len(cell) == 0 {
		return ifEmpty, nil
	}
	number, ok := parseDecimal(cell, p.row.separator == ';')
	if !ok || number.billionths != 0 || number.integer > limit || mayHaveThousandsSeparator(cell) {
		return 0, p.locateError(r, message.New("trace.whole", `invalid number "{0}"; expected an integer from 0 to {1}, in digits only`, p.formatCell(r), limit))
	}
	return int(number.integer), nil
}

// parseTTL treats 0, Redis's -1 and an empty cell as no TTL.
func (p *tableParser) parseTTL() (time.Duration, *message.Message) {
	cell := p.cell(ttlRole)
	if len(cell) == 0 || bytes.Equal(cell, []byte("-1")) {
		return 0, nil
	}
	allowDecimalComma := p.row.separator == ';'
	if number, ok := parseDecimal(cell, allowDecimalComma); ok && (!allowDecimalComma || !mayHaveThousandsSeparator(cell)) {
		if ttl, ok := number.toDuration(p.ttlUnit); ok && ttl <= MaxTTL {
			return ttl, nil
		}
	}
	return 0, p.locateError(ttlRole, message.New("trace.ttlCell", `invalid TTL "{0}"; expected at most 100 years, in digits only, or 0 for none`, p.formatCell(ttlRole)))
}
