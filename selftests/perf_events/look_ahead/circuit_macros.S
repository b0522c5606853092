/* SPDX-License-Identifier: GPL-2.0 */
/* Each circuits_NAME.S includes this, and defines ILLEGAL as an instruction that faults. */
#include "circuit.h"
#include "workload.h"

/* Begin a struct circuit, whose code starts here. */
.macro CIRCUIT_DATA name
	.pushsection .data
	.balign	8
	LABEL	\name
	.quad	.L\name\()_start, .L\name\()_return
	.popsection
.L\name\()_start:
.endm

/* Add the round's next branch to it. */
.macro TAKES from, to, type
	.pushsection .data
	EDGE	\from, \to, \type
	.popsection
.endm

/* A branch to the next instruction but one, which must be taken */
.macro HOP type, branch:vararg
.Lhop\@: \branch .Lhopped\@
	ILLEGAL
.Lhopped\@:
	TAKES	.Lhop\@, .Lhopped\@, \type
.endm
