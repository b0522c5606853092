-- SPDX-License-Identifier: GPL-2.0
-- Work for the interpreter, the collector, and C functions that call back.

local function fibonacci(n)
	return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2)
end

while os.clock() < 1.5 do
	local words = {}
	for i = 1, 500 do
		words[i] = string.format("%x", i * 7919 % 10007)
	end
	table.sort(words, function(a, b) return a:reverse() < b:reverse() end)
	table.concat(words, " "):gsub("%a+", function(word)
		return select(2, pcall(fibonacci, #word + 3))
	end)
end
