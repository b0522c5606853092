# SPDX-License-Identifier: GPL-2.0
# Include this in place of lib.mk, from a sibling directory that has set TEST_GEN_PROGS.
#
# A program that takes a CPU offline, or can hang or crash a kernel that lacks
# the fix under test, says so in one line of a file PROGRAM.disruptive. Both are
# installed, but the runner gets the program only with "make DISRUPTIVE=1".

top_srcdir = ../../../../..
CFLAGS += -Wall -D_GNU_SOURCE= -I../lib -I../.. $(KHDR_INCLUDES)
CFLAGS += -idirafter $(top_srcdir)/tools/include
LOCAL_HDRS += $(wildcard *.h ../lib/*.h ../lib/arch/*.h)

ifneq ($(DISRUPTIVE),1)
TEST_GEN_PROGS_EXTENDED := $(filter $(basename $(wildcard *.disruptive)),$(TEST_GEN_PROGS))
TEST_GEN_PROGS := $(filter-out $(TEST_GEN_PROGS_EXTENDED),$(TEST_GEN_PROGS))
TEST_FILES := $(TEST_FILES) $(TEST_GEN_PROGS_EXTENDED:=.disruptive)
endif

include ../../lib.mk

PROGRAMS := $(TEST_GEN_PROGS) $(TEST_GEN_PROGS_EXTENDED)

$(PROGRAMS): ../lib/sampler.c
