-- SPDX-License-Identifier: GPL-2.0
-- work.lua SEED: a fixed amount of work on data that depends on SEED. Prints a checksum.

local state, checksum = tonumber(arg[1]), 0

local function random(limit)
	state = state * 6364136223846793005 + 1442695040888963407
	return (state >> 33) % limit + 1
end

local function note(value)
	checksum = (checksum * 31 + value) % 1000000007
end

local function fibonacci(n)
	return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2)
end

local function strings()
	local words, counts = {}, {}
	for i = 1, 300 do
		words[i] = string.format("%x", random(5000))
	end
	table.sort(words, function(a, b) return a:reverse() < b:reverse() end)
	for word in table.concat(words, " "):gmatch("%a+") do
		counts[word] = (counts[word] or 0) + 1
		note(counts[word])
	end
end

local Tree = {}
Tree.__index = Tree

function Tree:insert(key)
	local side = key < self.key and "left" or "right"
	if self[side] then
		return self[side]:insert(key) + 1
	end
	self[side] = setmetatable({ key = key }, Tree)
	return 1
end

local function objects()
	local root = setmetatable({ key = 5000 }, Tree)
	for _ = 1, 400 do
		note(root:insert(random(10000)))
	end
end

local function numbers()
	local values, total = {}, 0.0
	for i = 1, 60 do
		values[i] = random(1000) / 7
	end
	for _, x in ipairs(values) do
		for j = 1, #values do
			total = total + x * values[j] / j
		end
	end
	note(math.floor(total))
end

for _ = 1, 60 do
	strings()
	objects()
	numbers()
	note(fibonacci(12 + random(4)))
end
print(checksum)
