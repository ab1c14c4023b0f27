package command

// Matching takes time proportional to the pattern length times the name length, so the pattern length is limited.
const maxPatternLength = 1024

func (c *Client) parsePattern(arg []byte) string {
	c.require(len(arg) <= maxPatternLength, "ERR Keyfall accepts patterns of up to 1024 bytes")
	return string(arg[:min(len(arg), maxPatternLength)])
}

// matchGlob matches a glob pattern as KEYS does: byte by byte, and every pattern is valid. It backtracks only to
// the last star, so it never takes exponential time.
func matchGlob(pattern, name string) bool {
	if name == "" {
		return pattern == "" || pattern == "*"
	}
	p, n, afterStar, starMatchEnd := 0, 0, -1, 0
	for n < len(name) {
		if p < len(pattern) && pattern[p] == '*' {
			p++
			afterStar, starMatchEnd = p, n
		} else if width, ok := matchByte(pattern[p:], name[n]); ok {
			p, n = p+width, n+1
		} else if afterStar < 0 {
			return false
		} else {
			starMatchEnd++
			p, n = afterStar, starMatchEnd
		}
	}
	for p < len(pattern) && pattern[p] == '*' {
		p++
	}
	return p == len(pattern)
}

// matchByte tests one byte against the start of a pattern, and returns the width of the pattern element.
func matchByte(pattern string, b byte) (width int, ok bool) {
	switch {
	case pattern == "":
		return 0, false
	case pattern[0] == '[':
		return matchClass(pattern, b)
	case pattern[0] == '\\' && len(pattern) > 1:
		return 2, pattern[1] == b
	}
	return 1, pattern[0] == '?' || pattern[0] == b
}

func matchClass(pattern string, b byte) (width int, ok bool) {
	i, negated := 1, len(pattern) > 1 && pattern[1] == '^'
	if negated {
		i++
	}
	for ; i < len(pattern) && pattern[i] != ']'; i++ {
		low, high := pattern[i], pattern[i]
		if low == '\\' && i+1 < len(pattern) {
			i++
			low, high = pattern[i], pattern[i]
		} else if i+2 < len(pattern) && pattern[i+1] == '-' {
			i += 2
			high = pattern[i]
		}
		ok = ok || b >= min(low, high) && b <= max(low, high)
	}
	return min(i+1, len(pattern)), ok != negated
}
