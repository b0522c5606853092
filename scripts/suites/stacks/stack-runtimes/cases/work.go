// SPDX-License-Identifier: GPL-2.0
// work [time|grow]: with an argument, it reads the clock, or outgrows a new stack and panics.
//
//	main.leaf < main.inner < main.middle < main.outer < main.main < runtime.main
package main

import (
	"os"
	"time"
)

var sink int

//go:noinline
func leaf(rounds int) {
	for i := 0; i < rounds; i++ {
		sink += i
	}
}

//go:noinline
func inner(rounds int) {
	for i := 0; i < rounds; i++ {
		sink ^= i
	}
	leaf(rounds)
	sink++
}

//go:noinline
func middle(rounds int) {
	inner(rounds)
	sink++
}

//go:noinline
func outer(rounds int) {
	middle(rounds)
	sink++
}

//go:noinline
func descend(depth int) {
	var words [20]int

	words[depth%20] = depth
	if depth == 0 {
		panic(words[sink&15])
	}
	descend(depth - 1)
	sink += words[3]
}

//go:noinline
func grow(done chan any) {
	defer func() { done <- recover() }()
	descend(60)
}

func main() {
	mode, done := os.Args[len(os.Args)-1], make(chan any)

	os.Stdout.WriteString("\n")
	for mode == "time" {
		sink += time.Now().Nanosecond()
	}
	for mode == "grow" {
		go grow(done)
		<-done
	}
	for {
		outer(50)
	}
}
