// SPDX-License-Identifier: GPL-2.0
// Landing pads, thunks and virtual tail calls. Compiled, never run.
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

struct Named {
	virtual ~Named() = default;
	virtual std::string name() const = 0;
};

struct Sized {
	virtual ~Sized() = default;
	virtual long size() const = 0;
};

struct Table : Named, Sized {
	std::map<std::string, std::vector<long>> rows;

	std::string name() const override { return rows.at("name").empty() ? "" : "table"; }
	long size() const override;
};

long Table::size() const
{
	try {
		return std::stol(name()) + rows.size();
	} catch (const std::invalid_argument &error) {
		throw std::runtime_error(name() + error.what());
	}
}

long size_of(const Sized &sized)
{
	return sized.size();
}

std::unique_ptr<Sized> make_table(const std::vector<std::string> &words)
{
	auto table = std::make_unique<Table>();

	for (const auto &word : words)
		table->rows[word].push_back(word.size());
	return table;
}
