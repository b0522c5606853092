# SPDX-License-Identifier: GPL-2.0
ARCH ?= $(shell uname -m)

ifneq ($(filter s390%,$(ARCH)),)
TEST_GEN_PROGS := frames_test hostile_test tracers_test
endif

CFLAGS += -O2

include ../lib/sampler.mk

# The harness compares whatever types it is given.
CFLAGS += -Wno-sign-compare

$(TEST_GEN_PROGS): chain.c shapes.S
