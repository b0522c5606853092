# SPDX-License-Identifier: GPL-2.0
# Parses, groups and prints orders for ever, with a line of output for each batch.
require "json"

Order = Struct.new(:customer, :item, :cents)

def parse(line)
  customer, item, price = line.match(/\A(\w+),(\w+),([\d.]+)\z/).captures
  Order.new(customer, item.to_sym, (Float(price) * 100).round)
end

def report(orders)
  totals = orders.group_by(&:customer).transform_values { |own| own.sum(&:cents) }
  JSON.generate(totals.sort_by { |customer, cents| [-cents, customer] }.to_h)
end

$stdout.sync = true
(1..).each do |batch|
  lines = Array.new(500) { |i| format("c%d,item%d,%.2f", i * batch % 97, i % 13, i * 0.37) }
  puts JSON.parse(report(lines.map { |line| parse(line) })).size
end
