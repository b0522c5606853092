// SPDX-License-Identifier: GPL-2.0
// A program whose calls are known: known_a_b is called only by known_a, and only a function whose
// name ends in "_out" calls the library. Prints a line for each batch.
"use strict";

const numbers = new Int32Array(64);
const kept = new Array(1024).fill("");
let state = 1;

function known_batch_request_parse_digit(c) {
	return ((c << 5) - c + (c >> 7)) & 0xffffff;
}

function known_batch_request_parse() {
	for (let i = 0; i < numbers.length; i++)
		numbers[i] = state = known_batch_request_parse_digit(state + i);
}

function known_batch_request_price_sum(from) {
	let sum = 0;
	for (let i = from; i < numbers.length; i++)
		sum = (sum * 17 + numbers[i] % 1009) & 0xffffff;
	return sum;
}

function known_batch_request_price() {
	for (let from = 0; from < numbers.length; from += 8)
		state = (state + known_batch_request_price_sum(from)) & 0xffffff;
}

function known_batch_request_out() {
	kept[state & 1023] = JSON.stringify({ state });
}

function known_batch_request() {
	known_batch_request_parse();
	known_batch_request_price();
	known_batch_request_out();
}

function known_batch() {
	for (let i = 0; i < 1000; i++)
		known_batch_request();
}

(function next() {
	known_batch();
	console.log(state);
	setImmediate(next);
})();
