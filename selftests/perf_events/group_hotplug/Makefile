# SPDX-License-Identifier: GPL-2.0
TEST_GEN_PROGS := join_test

CFLAGS += -O2

include ../lib/sampler.mk

$(PROGRAMS): ../lib/hotplug.c ../lib/restore.c
