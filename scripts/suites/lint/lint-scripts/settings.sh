# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The linters for shell and Python.
arches=(host)

prepare() {
	need shellcheck:shellcheck /usr/bin/mypy:mypy
	ln -s "$(linters)/ruff" "$1/ruff"
	ln -s "$(stock_tree)/tools/testing/kunit" "$1/kunit"
}
