package trace

import (
	"bytes"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

// monitorParser reads lines of the form
//
//	1767225600.000200 [0 192.0.2.21:50412] "SET" "name" "value"
//
// Its errors never quote a line, which may hold a password.
type monitorParser struct {
	// unescaped holds the arguments of the current line that had backslashes.
	unescaped []byte
}

func (p *monitorParser) parse(line []byte, r *Request) (lineStatus, *message.Message) {
	line = trimSpace(line)
	at := parseMonitorPrefix(line, r)
	if at == 0 {
		if isShellOutput(line) {
			return lineIgnored, nil
		}
		return lineMalformed, message.New("trace.monitorLine", `this is not a line of MONITOR output, which looks like: 1767225600.000200 [0 192.0.2.1:50412] "GET" "name"`)
	}
	// The client's address has many forms, with brackets or without, but no quotes.
	at = indexEither(line, at, '"', '"')
	if at == len(line) || line[at-1] != ' ' || line[at-2] != ']' {
		return lineMalformed, message.New("trace.noCommand", "there is no quoted command after the client's address")
	}
	args := r.Args[:0]
	p.unescaped = p.unescaped[:0]
	for {
		end := indexEither(line, at+1, '"', '\\')
		arg := line[at+1 : end]
		if end < len(line) && line[end] == '\\' {
			arg, end = p.unescape(line, at+1)
		}
		args = append(args, arg)
		switch at = end + 2; {
		case end >= len(line):
			return lineMalformed, message.New("trace.unclosedQuote", "argument {0} has no closing quote", len(args))
		case end == len(line)-1:
			r.Args = args
			return lineRequest, nil
		case at == len(line) || line[at-1] != ' ' || line[at] != '"':
			return lineMalformed, message.New("trace.afterQuote", "argument {0} is followed by text without quotes", len(args))
		}
	}
}

// parseMonitorPrefix parses "1767225600.000200 [0 " and returns its length, or 0 if line does not start that way.
func parseMonitorPrefix(line []byte, r *Request) int {
	at := 0
	if len(line) > 0 && line[0] == '+' { // as nc and telnet show a status reply
		at++
	}
	seconds, dot := parseDigits(line, at)
	if dot == at || dot-at > 10 || seconds > maxSeconds || dot == len(line) || line[dot] != '.' {
		return 0
	}
	fraction, space := parseDigits(line, dot+1)
	digitCount := space - dot - 1
	if digitCount == 0 || digitCount > 9 || space+2 > len(line) || line[space] != ' ' || line[space+1] != '[' {
		return 0
	}
	db, end := parseDigits(line, space+2)
	if end == space+2 || end-space > 11 || end == len(line) || line[end] != ' ' {
		return 0
	}
	r.Time = time.Duration(seconds*1e9 + fraction*fractionScales[digitCount])
	r.DB = int(db)
	return end + 1
}

// unescape decodes the argument that starts at from, and finds its closing quote.
func (p *monitorParser) unescape(line []byte, from int) (arg []byte, end int) {
	text := p.unescaped
	for end = from; end < len(line) && line[end] != '"'; end++ {
		b := line[end]
		if b == '\\' && end+1 < len(line) {
			end++
			if b = line[end]; b == 'x' && end+2 < len(line) {
				b = decodeHexDigit(line[end+1])<<4 | decodeHexDigit(line[end+2])
				end += 2
			} else if escapeSequences[b] != 0 {
				b = escapeSequences[b]
			}
		}
		text = append(text, b)
	}
	arg = text[len(p.unescaped):]
	p.unescaped = text
	return arg, end
}

var escapeSequences = [256]byte{'n': '\n', 'r': '\r', 't': '\t', 'a': '\a', 'b': '\b'}

// decodeHexDigit relies on letters having bit 6 set, and on the low four bits of "a" and "A" being 1.
func decodeHexDigit(digit byte) byte { return digit&15 + digit>>6*9 }

// isShellOutput reports whether line is a prompt or reply that redis-cli or the shell prints around a capture.
func isShellOutput(line []byte) bool {
	text := bytes.ToLower(bytes.TrimPrefix(line, []byte("+")))
	return string(text) == "ok" || string(text) == "^c" || bytes.HasSuffix(text, []byte(">")) ||
		string(text) == "monitor" || bytes.HasSuffix(text, []byte(" monitor"))
}
