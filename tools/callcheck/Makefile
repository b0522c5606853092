# SPDX-License-Identifier: GPL-2.0
# make O=DIR CC=... KERNEL=PATCHED-TREE   for a guest

O ?= ../../build
CFLAGS ?= -O2 -g
STACKCHECK := ../stackcheck
CORPUS := ../corpus
SELFTESTS := ../../selftests/perf_events/lib
ALL_CFLAGS := -std=gnu11 -D_GNU_SOURCE -D__SANE_USERSPACE_TYPES__ \
	      -Wall -Wextra -Wno-unused-parameter -Werror $(CFLAGS)

SOURCES := $(wildcard *.c) $(addprefix $(CORPUS)/,go.c jit.c site.c) \
	   $(addprefix $(SELFTESTS)/,bpf_stacks.c sampler.c) \
	   $(wildcard $(STACKCHECK)/arch-*.c) \
	   $(patsubst %,$(STACKCHECK)/%.c,cfi exports files flow image maps process symbols util)

# bpf_stacks.c takes the macros for BPF instructions from the kernel's tools.
$(O)/callcheck: $(SOURCES) $(wildcard *.h $(addsuffix /*.h,$(CORPUS) $(SELFTESTS) $(STACKCHECK)))
	$(CC) $(ALL_CFLAGS) -I$(CORPUS) -I$(STACKCHECK) \
		-I$(KERNEL)/tools/testing/selftests/perf_events/lib -idirafter $(KERNEL)/tools/include \
		-o $@ $(SOURCES) -ldw -lelf -lz
