# SPDX-License-Identifier: GPL-2.0
# Sets TEST_ARCH, if the tests know this architecture, and FRAME_CFLAGS, which link its frames.
# EXACT_CHAINS is set if user call chains are right at any instruction, and LOOKS_AHEAD if
# branch stacks come from interpreting the program.

ARCH ?= $(shell uname -m)

include $(wildcard ../lib/arch/*.mk)
