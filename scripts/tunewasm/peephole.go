package main

const (
	opI64Eqz    = 0x50
	opI32Wrap   = 0xa7
	opI64Extend = 0xad
)

// removeRedundantConversions removes the conversions that Go emits because it stores booleans in
// 64 bits. With them, a browser materializes each boolean instead of branching directly.
func removeRedundantConversions(code []instruction) []instruction {
	var out []instruction
	endsWith := func(ops ...byte) bool {
		for i, op := range ops {
			if index := len(out) - len(ops) + i; index < 0 || out[index].op != op {
				return false
			}
		}
		return true
	}
	for _, in := range code {
		switch out = append(out, in); {
		case endsWith(opI64Extend, opI64Eqz):
			out = append(out[:len(out)-2], encode(opI32Eqz))
		case endsWith(opI64Extend, opI32Wrap):
			out = out[:len(out)-2]
		}
		for endsWith(opI32Eqz, opI32Eqz, opIf) {
			out = append(out[:len(out)-3], in)
		}
	}
	return out
}
