# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# build.sh NAME ARG...: BOLT 19 cannot move the labels of a computed goto in a PIE, and Lua has one.
bash build-lua.sh "$@" -fno-pie -no-pie
