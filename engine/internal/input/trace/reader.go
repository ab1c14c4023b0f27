package trace

import (
	"bytes"
	"slices"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

const (
	// The format is detected from maxHeadLines lines, or from fewer if they reach maxHeadBytes.
	maxHeadLines = 64
	maxHeadBytes = 1 << 20
	// maxTailLines limits the malformed lines that may end a file: a truncated line, a prompt or a shell error.
	maxTailLines = 10
	// A timestamp before 1973 is relative to some origin other than the Unix epoch.
	minUnixTime = 100_000_000 * time.Second
)

// A parser reads the lines of one format. It sets r.Time to the file's own timestamp.
type parser interface {
	parse(line []byte, r *Request) (lineStatus, *message.Message)
}

type lineStatus uint8

const (
	lineRequest lineStatus = iota
	// lineIgnored is an expected line that is not a request.
	lineIgnored
	// lineMalformed is an error except at the end of the file, where an interrupted recording leaves such lines.
	lineMalformed
	lineInvalid
)

type numberedLine struct {
	text   []byte
	number int
}

// Reader turns the bytes written to it into requests.
type Reader struct {
	options   Options
	onRequest func(*Request) error
	decoder   *transform.Writer
	lines     lineSplitter

	head     []numberedLine
	headSize int
	format   Format
	parser   parser

	request        Request
	line           int
	requestCount   int64
	firstTimestamp time.Duration
	latestTime     time.Duration
	// tailError is the error of the first of tailLineCount malformed lines that no request has followed yet.
	tailError           *message.Message
	tailLineCount       int
	outOfOrderCount     int
	firstOutOfOrderLine int
	notices             []*message.Message
}

// NewReader returns a Reader that calls onRequest for every request. It stops at the first error,
// its own or one from onRequest.
func NewReader(options Options, onRequest func(*Request) error) (*Reader, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	r := &Reader{options: options, onRequest: onRequest}
	r.lines.onLine = r.bufferHeadLine
	r.decoder = transform.NewWriter(&r.lines, unicode.BOMOverride(transform.Nop))
	return r, nil
}

// Detect returns a trace's format from its first bytes; isComplete means that head is the whole
// file. It also parses those lines, so that an error is reported before a long replay. A table's
// Format has its Header and Rows even with an error.
func Detect(head []byte, integer bool, options Options) (Format, error) {
	r, err := NewReader(options, func(*Request) error { return nil })
	if err != nil {
		return Format{}, err
	}
	_, err = r.Write(head)
	switch {
	case err != nil:
	case integer:
		err = r.Close()
	case r.parser == nil:
		r.head = append(r.head, numberedLine{trimSpace(r.lines.partial), r.lines.lineNumber + 1})
		_, err = r.detectFormat()
	}
	return r.format, err
}

// Write reads the next chunk of the file.
func (r *Reader) Write(chunk []byte) (int, error) { return r.decoder.Write(chunk) }

// Close parses the remaining input. A file without requests is an error.
func (r *Reader) Close() error {
	if err := r.decoder.Close(); err != nil {
		return err
	}
	if err := r.lines.flush(); err != nil {
		return err
	}
	if r.parser == nil && len(r.head) > 0 {
		if err := r.startParsing(); err != nil {
			return err
		}
	}
	switch {
	case r.requestCount == 0 && r.tailError != nil:
		return r.tailError
	case r.requestCount == 0:
		return message.New("trace.empty", "there are no requests in this file")
	case r.tailError != nil:
		r.addNotice(message.New("trace.tail", "skipped the end of the file from this line: it is truncated or has no request").AtLine(r.tailError.Line))
	}
	return nil
}

// Line returns the line number of the current request.
func (r *Reader) Line() int { return r.line }

// Format returns the detected format, which is set before the first request.
func (r *Reader) Format() *Format { return &r.format }

// Epoch returns the Unix time of the first request, or zero if the trace has no Unix timestamps.
func (r *Reader) Epoch() time.Duration {
	if r.firstTimestamp < minUnixTime {
		return 0
	}
	return r.firstTimestamp
}

// Notices lists what was skipped or adjusted so far.
func (r *Reader) Notices() []*message.Message {
	if r.outOfOrderCount == 0 {
		return r.notices
	}
	notice := message.New("trace.late", "requests with out-of-order timestamps were replayed in file order: {0}, starting at this line", r.outOfOrderCount)
	return append(slices.Clip(r.notices), notice.AtLine(r.firstOutOfOrderLine))
}

func (r *Reader) addNotice(notice *message.Message) { r.notices = append(r.notices, notice) }

// bufferHeadLine buffers the first lines until there are enough to detect the format.
func (r *Reader) bufferHeadLine(line []byte, number int) error {
	if text := trimSpace(line); len(text) == 0 || isCodeFence(text) {
		return nil
	}
	r.head = append(r.head, numberedLine{bytes.Clone(line), number})
	if r.headSize += len(line); len(r.head) < maxHeadLines && r.headSize < maxHeadBytes {
		return nil
	}
	return r.startParsing()
}

func (r *Reader) startParsing() error {
	body, err := r.detectFormat()
	if err != nil {
		return err
	}
	r.head, r.lines.onLine = nil, r.readLine
	for _, line := range body {
		if err := r.readLine(line.text, line.number); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) readLine(line []byte, number int) error {
	status, problem := r.parser.parse(line, &r.request)
	if status != lineRequest {
		return r.handleNonRequest(line, number, status, problem)
	}
	if r.tailError != nil {
		return r.tailError
	}
	if r.requestCount == 0 {
		r.firstTimestamp = r.request.Time
	}
	r.requestCount++
	at := r.request.Time - r.firstTimestamp
	switch {
	case at > maxTimeSpan:
		return message.New("trace.span", "the timestamp is {0} after the first request, which exceeds the limit of 30 days; check the time unit",
			scenario.Duration(at.Truncate(time.Second))).AtLine(number)
	case at >= r.latestTime:
		r.latestTime = at
	case at < r.latestTime-maxTimeRegression:
		return message.New("trace.disorder", "the timestamp decreases by {0}; sort the file by time", scenario.Duration(r.latestTime-at)).AtLine(number)
	default:
		if r.outOfOrderCount++; r.outOfOrderCount == 1 {
			r.firstOutOfOrderLine = number
		}
	}
	r.request.Time, r.line = r.latestTime, number
	return r.onRequest(&r.request)
}

func (r *Reader) handleNonRequest(line []byte, number int, status lineStatus, problem *message.Message) error {
	if text := trimSpace(line); status == lineIgnored || len(text) == 0 || isCodeFence(text) {
		return nil
	}
	if r.tailError == nil {
		r.tailError = problem.AtLine(number)
	}
	if r.tailLineCount++; status == lineInvalid || r.tailLineCount > maxTailLines {
		return r.tailError
	}
	return nil
}
