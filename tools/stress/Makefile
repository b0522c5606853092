# SPDX-License-Identifier: GPL-2.0
# make [O=DIR] [CC=...]. See docs/stress.md.

O ?= ../../build/stress-tool
TESTS := ../../selftests/perf_events

# An architecture is the directory that is named after the compiler's target.
MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
ifeq ($(wildcard arch/$(MACHINE)/arch.mk),)
$(error $(CC) compiles for '$(MACHINE)'; set CC to a compiler for one of: $(notdir $(wildcard arch/*)))
endif

CFLAGS ?= -O1 -g
# The workloads note their own calls, so each must stay a call.
FLAGS := -fno-optimize-sibling-calls -fno-stack-protector -D_GNU_SOURCE -pthread \
	 -Wall -Wextra -Werror -Wno-unused-parameter -Wno-missing-field-initializers \
	 -I. -Iarch/$(MACHINE) -I$(TESTS) -I$(TESTS)/lib -I$(TESTS)/branch_stack
# At one address in every process, and clear of the kernel's image on s390 in 6.1
FLAGS += -static -Wl,-Ttext-segment=0x10000000

SOURCES := $(wildcard *.c members/*.c arch/$(MACHINE)/*.c) \
	   $(addprefix $(TESTS)/,lib/sampler.c branch_stack/branches.c callchain/chain.c)
HEADERS := $(wildcard *.h arch/$(MACHINE)/*.h $(TESTS)/*/*.h $(TESTS)/*/arch/*.h)

# What an architecture may add
EXACT_CHAINS := exact_chains/judge_calls.c
LOOK_AHEAD := look_ahead/races.c $(TESTS)/look_ahead/race.c

include arch/$(MACHINE)/arch.mk

$(O)/stress: $(SOURCES) $(HEADERS) $(MAKEFILE_LIST)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(FLAGS) $(LDFLAGS) -o $@ $(SOURCES)

clean:
	rm -f $(O)/stress

.PHONY: clean
.DELETE_ON_ERROR:
