package datatype

import "slices"

// End is one end of a list.
type End bool

// The ends of a list.
const (
	Head End = true
	Tail End = false
)

// deque is a slice with spare capacity at both ends.
type deque[T any] struct {
	buffer []T
	start  int
}

func (d *deque[T]) all() []T { return d.buffer[d.start:] }

func (d *deque[T]) at(end End) *T {
	if end == Head {
		return &d.buffer[d.start]
	}
	return &d.buffer[len(d.buffer)-1]
}

func (d *deque[T]) push(end End, item T) {
	if end == Tail {
		if len(d.buffer) == cap(d.buffer) {
			d.recenter()
		}
		d.buffer = append(d.buffer, item)
		return
	}
	if d.start == 0 {
		d.recenter()
	}
	d.start--
	d.buffer[d.start] = item
}

func (d *deque[T]) recenter() {
	items := d.all()
	padding := len(items)/2 + 1
	d.buffer, d.start = append(make([]T, padding, len(items)+2*padding), items...), padding
}

func (d *deque[T]) pop(end End) (item T) {
	item, *d.at(end) = *d.at(end), item
	if end == Head {
		d.start++
	} else {
		d.buffer = d.buffer[:len(d.buffer)-1]
	}
	return item
}

func (d *deque[T]) insert(i int, item T) { d.buffer = slices.Insert(d.buffer, d.start+i, item) }

func (d *deque[T]) clone() deque[T] { return deque[T]{buffer: slices.Clone(d.all())} }
