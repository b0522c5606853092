// SPDX-License-Identifier: GPL-2.0
// Work for a C++ compiler: templates to parse, to instantiate and to optimise.
#include <map>
#include <regex>
#include <string>

std::map<std::string, int> count_words(const std::string &text)
{
	const std::regex word("[a-z]+");
	std::map<std::string, int> counts;

	for (std::sregex_iterator at(text.begin(), text.end(), word), end; at != end; ++at)
		counts[at->str()]++;
	return counts;
}
