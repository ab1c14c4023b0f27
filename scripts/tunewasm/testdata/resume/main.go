// Command resume re-enters functions in every way that Go has, from inside nested loops.
package main

import (
	"fmt"
	"iter"
	"runtime"
	"slices"
	"strconv"
)

func growStack(n int) int {
	var frame [64]int // so that the stack has to grow
	for i := range frame {
		if frame[i] = n + i; n > 0 && i == 40 {
			frame[i] += growStack(n - 1)
		}
	}
	return frame[40] % 1009
}

func sumUntilPanic(values []int) (sum int) {
	defer func() {
		if recover() != nil {
			sum = -sum
		}
	}()
	for i := 0; ; i++ {
		defer func() { sum += i }()
		sum += 100 / values[i]
	}
}

//go:noinline
func dereferenceOrRecover(p *int) (value int) {
	defer func() {
		if recover() != nil {
			value = growStack(500)
		}
	}()
	return *p
}

func main() {
	numbers := make(chan int)
	go func() {
		defer close(numbers)
		for i := range 40 {
			for j := range i % 5 {
				numbers <- i*j + growStack(i*10)
			}
			runtime.GC()
		}
	}()
	next, stop := iter.Pull(slices.Values([]int{3, 1, 4, 1, 5}))
	defer stop()
	seen := map[string]int{}
rows:
	for n := range numbers {
		for k := range n {
			if pulled, _ := next(); (k+pulled)%7 == 6 {
				continue rows
			}
			seen[strconv.Itoa(n%13)] += sumUntilPanic([]int{n + 1, k, 2})
		}
	}
	fmt.Println(seen, dereferenceOrRecover(nil), dereferenceOrRecover(new(3)))
}
