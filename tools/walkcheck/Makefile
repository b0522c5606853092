# SPDX-License-Identifier: GPL-2.0
# Host tools around the kernel's ppc64 stack walker. See docs/ppc64le-callchains.md.

O ?= ../../build/walkcheck
CFLAGS ?= -O2 -g
STACKCHECK := ../stackcheck
WALKER := ../../arch/powerpc/kernel/ustack
PERF := ../../arch/powerpc/perf
ALL_CFLAGS := -std=gnu11 -D_GNU_SOURCE -I$(O)/include -I$(STACKCHECK) -I$(WALKER) -I$(PERF) \
	      -idirafter ../../include -idirafter ../../arch/powerpc/include -include kernel.h \
	      -Wall -Wextra -Wno-unused-parameter -Werror $(CFLAGS)

# kernel.h stands in for all of these.
stubs := $(patsubst %,$(O)/include/%.h,linux/bitops linux/bits linux/kallsyms linux/kernel \
	   linux/kprobes linux/minmax linux/mm linux/percpu linux/rcupdate linux/sizes \
	   linux/string linux/thread_info linux/uaccess asm/disassemble asm/page asm/ppc-opcode)
walker := $(filter-out share.o task.o,$(notdir $(patsubst %.c,%.o,$(wildcard $(WALKER)/*.c))))
shared := $(notdir $(patsubst %.c,%.o,$(wildcard $(STACKCHECK)/*.c)))

$(O)/walkcheck: $(addprefix $(O)/,walkcheck.o truth.o callchain_top.o $(walker:%=walker-%) stackcheck.a)
	$(CC) $(ALL_CFLAGS) -o $@ $^ -ldw -lelf -lz

$(O)/fuzz: fuzz.c $(walker:%.o=$(WALKER)/%.c) $(wildcard *.h $(WALKER)/*.h) | $(stubs)
	clang $(ALL_CFLAGS) -O1 -fsanitize=address,undefined,fuzzer -fno-sanitize-recover=all \
		-o $@ $(filter %.c,$^)

# From an archive, the linker takes only what is used.
$(O)/stackcheck.a: $(shared:%=$(O)/stackcheck-%)
	$(RM) $@
	$(AR) rcs $@ $^

$(O)/stackcheck-%.o: $(STACKCHECK)/%.c | $(stubs)
	$(CC) -std=gnu11 -D_GNU_SOURCE $(CFLAGS) -MMD -MP -c -o $@ $<

$(O)/walker-%.o: $(WALKER)/%.c | $(stubs)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

vpath callchain_top.c $(PERF)

$(O)/%.o: %.c | $(stubs)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(stubs):
	mkdir -p $(@D)
	touch $@

.DELETE_ON_ERROR:

-include $(wildcard $(O)/*.d)
