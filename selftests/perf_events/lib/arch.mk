# SPDX-License-Identifier: GPL-2.0
# Sets TEST_ARCH, if the tests know this architecture, and FRAME_CFLAGS, which link its frames.

ARCH ?= $(shell uname -m)

include $(wildcard ../lib/arch/*.mk)
