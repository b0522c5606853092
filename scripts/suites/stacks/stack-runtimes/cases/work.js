// SPDX-License-Identifier: GPL-2.0
// work.js compiled|interpreted|regexp: whether the callers of leaf() run often enough to be compiled
// too. With "regexp" they do, and leaf() spends its time in a regular expression.
//
//	*:*leaf * < *:*middle * < *:*outer * < *:*forEver * < *ArrayForEach
"use strict";

const { writeSync } = require("fs");

const rounds = process.argv[2] === "interpreted" ? 200000 : 200;
const text = process.argv[2] === "regexp" && "one two@three.four ".repeat(4);
let sink = 0;

function leaf(n) {
	if (text)
		return /(\w+)@(\w+)\.five/.test(text);
	for (let i = 0; i < n; i++)
		sink = (sink + i) & 0xffffff;
}

function middle(n) {
	leaf(n);
	sink++;
}

function outer(n) {
	middle(n);
	sink++;
}

function forEver() {
	writeSync(1, "\n");
	for (;;)
		outer(rounds);
}

// Each pause gives the compiler's threads the CPU.
function warmUp(pauses) {
	for (let i = 0; i < (text ? 100000 : 1000000); i += rounds)
		outer(rounds);
	if (pauses)
		setTimeout(warmUp, 200, pauses - 1);
	else
		[0].forEach(forEver);
}

warmUp(5);
