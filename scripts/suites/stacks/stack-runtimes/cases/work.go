// SPDX-License-Identifier: GPL-2.0
//
//	main.leaf < main.inner < main.middle < main.outer < main.main < runtime.main
package main

import "os"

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

func main() {
	os.Stdout.WriteString("\n")
	for {
		outer(50)
	}
}
