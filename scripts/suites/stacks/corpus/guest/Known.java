// SPDX-License-Identifier: GPL-2.0
import java.util.Arrays;

/**
 * A program whose calls are known: known_a_b is called only by known_a, and only a method whose
 * name ends in "_out" calls the library. Prints a line for each batch.
 */
public class Known {
	static final int[] numbers = new int[64];
	static final Object[] kept = new Object[1024];
	static int state = 1;

	static int known_batch_request_parse_digit(int c) {
		return c * 31 + (c >>> 7);
	}

	static void known_batch_request_parse() {
		for (int i = 0; i < numbers.length; i++)
			numbers[i] = state = known_batch_request_parse_digit(state + i);
	}

	static int known_batch_request_price_sum(int from) {
		int sum = 0;
		for (int i = from; i < numbers.length; i++)
			sum = sum * 17 + numbers[i] % 1009;
		return sum;
	}

	static void known_batch_request_price() {
		for (int from = 0; from < numbers.length; from += 8)
			state += known_batch_request_price_sum(from);
	}

	static void known_batch_request_out() {
		int[] sorted = Arrays.copyOf(numbers, 12);
		Arrays.sort(sorted);
		kept[state & 1023] = Integer.toString(sorted[6]);
	}

	static void known_batch_request() {
		known_batch_request_parse();
		known_batch_request_price();
		known_batch_request_out();
	}

	static void known_batch() {
		for (int i = 0; i < 4000; i++)
			known_batch_request();
	}

	public static void main(String[] arguments) {
		for (;;) {
			known_batch();
			System.out.println(state);
		}
	}
}
