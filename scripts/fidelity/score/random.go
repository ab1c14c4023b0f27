package main

const (
	stateWordCount = 624
	twistOffset    = 397
)

// mersenneTwister is the MT19937 generator. The recorded traces were generated
// with Python's random.Random(seed).random(), whose sequence it reproduces.
type mersenneTwister struct {
	state [stateWordCount]uint32
	index int
}

// newMersenneTwister seeds the state with MT19937's init_by_array and the one-word key {seed}.
func newMersenneTwister(seed uint32) *mersenneTwister {
	m := &mersenneTwister{}
	state := &m.state
	state[0] = 19650218
	for i := 1; i < stateWordCount; i++ {
		state[i] = 1812433253*(state[i-1]^state[i-1]>>30) + uint32(i)
	}
	i := 1
	mixWord := func(multiplier, increment uint32) {
		state[i] = (state[i] ^ (state[i-1]^state[i-1]>>30)*multiplier) + increment
		if i++; i == stateWordCount {
			state[0], i = state[stateWordCount-1], 1
		}
	}
	for range stateWordCount {
		mixWord(1664525, seed)
	}
	for range stateWordCount - 1 {
		mixWord(1566083941, -uint32(i))
	}
	state[0] = 1 << 31
	return m
}

func (m *mersenneTwister) nextUint32() uint32 {
	current, next := m.index, (m.index+1)%stateWordCount
	joined := m.state[current]&0x80000000 | m.state[next]&0x7fffffff
	word := m.state[(current+twistOffset)%stateWordCount] ^ joined>>1 ^ (joined&1)*0x9908b0df
	m.state[current], m.index = word, next

	word ^= word >> 11
	word ^= word << 7 & 0x9d2c5680
	word ^= word << 15 & 0xefc60000
	return word ^ word>>18
}

// nextFloat returns a uniform value in [0, 1) with 53 random bits.
func (m *mersenneTwister) nextFloat() float64 {
	high := uint64(m.nextUint32() >> 5)
	low := uint64(m.nextUint32() >> 6)
	return float64(high<<26|low) / (1 << 53)
}

// nextInRange returns a uniform integer in bounds, which are inclusive.
func (m *mersenneTwister) nextInRange(bounds [2]int) int {
	return bounds[0] + int(m.nextFloat()*float64(bounds[1]-bounds[0]+1))
}
