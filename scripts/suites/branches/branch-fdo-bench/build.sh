# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# build.sh NAME ARG...: build Lua as NAME. A fixed seed makes every run hash its strings alike.
clang -DLUA_USE_POSIX -D'luai_makeseed(L)=0' -o "$1" src/*.c "${@:2}" -lm
