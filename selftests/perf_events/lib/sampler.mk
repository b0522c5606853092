# SPDX-License-Identifier: GPL-2.0
# Include this in place of lib.mk, from a sibling directory that has set TEST_GEN_PROGS.

top_srcdir = ../../../../..
CFLAGS += -Wall -D_GNU_SOURCE= -I../lib -I../.. $(KHDR_INCLUDES)
LOCAL_HDRS += ../lib/sampler.h $(wildcard *.h)

include ../../lib.mk

$(TEST_GEN_PROGS) $(TEST_GEN_FILES): ../lib/sampler.c
