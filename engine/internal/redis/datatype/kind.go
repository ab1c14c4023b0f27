package datatype

// Kind identifies a value type. Each collection type declares its constant in its own
// file, with the next unused number, and registers a descriptor there.
type Kind uint8

// KindString is the zero Kind. A string is not a Collection: the server stores it directly.
const KindString Kind = 0

// descriptor is all that the rest of the engine knows about a value type.
type descriptor struct {
	// name is the reply of TYPE.
	name   string
	create func(r Rules) Collection
	// estimate implements Estimate. It is nil for a type that workloads cannot generate.
	estimate func(r Rules, count int64, element Element) (bytes, effort int64, encoding string)
}

// descriptors is indexed by Kind.
var descriptors = []descriptor{KindString: {name: "string"}}

func registerKind(kind Kind, d descriptor) {
	for len(descriptors) <= int(kind) {
		descriptors = append(descriptors, descriptor{})
	}
	if existing := descriptors[kind].name; existing != "" {
		panic("datatype: " + d.name + " has the same Kind as " + existing)
	}
	descriptors[kind] = d
}

// String returns the reply of TYPE.
func (k Kind) String() string { return descriptors[k].name }

// ParseKind returns the Kind that has a lower-case TYPE name.
func ParseKind(name string) (kind Kind, ok bool) {
	for i := range descriptors {
		if descriptors[i].name == name {
			return Kind(i), true
		}
	}
	return KindString, false
}

// WorkloadTypeNames lists the types that a workload can generate, in the order of their Kinds.
func WorkloadTypeNames() (names []string) {
	for i, d := range descriptors {
		if Kind(i) == KindString || d.estimate != nil {
			names = append(names, d.name)
		}
	}
	return names
}

// New returns an empty collection.
func New(r Rules, kind Kind) Collection { return descriptors[kind].create(r) }

// Estimate sizes a collection without building it. Its members, list elements or hash
// values are strings of elementSize bytes, and its scores are small integers.
func Estimate(r Rules, kind Kind, count, elementSize int64) (bytes, effort int64, encoding string) {
	return descriptors[kind].estimate(r, count, NewSyntheticElement(0, elementSize))
}
