# SPDX-License-Identifier: GPL-2.0
# Host tools around the kernel's look-ahead. See docs/look-ahead.md.

O ?= ../../build/aheadcheck
CFLAGS ?= -O2 -g
# The tests point this at a copy with a fault in it.
X86 ?= ../../arch/x86/events/look_ahead

ALL_CFLAGS := -std=gnu11 -D_GNU_SOURCE -I$(O)/include -idirafter ../../include \
	      -idirafter ../../arch/x86/include -include kernel.h -Wall -Wextra -Wno-sign-compare \
	      -Wno-unused-parameter -Wno-missing-field-initializers -Werror $(CFLAGS)
SANITIZE := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all

# kernel.h stands in for all of these.
stubs := $(patsubst %,$(O)/include/%.h,linux/bitops linux/bits linux/container_of linux/cpufeature \
	   linux/minmax linux/nospec linux/string uapi/linux/perf_event)
core := ../../kernel/events/look_ahead.c
kernel := $(core) $(wildcard $(X86)/*.c)
headers := $(wildcard *.h $(X86)/*.h) ../../include/linux/perf_look_ahead.h \
	   ../../arch/x86/include/asm/look_ahead.h
tool := main.c bench.c compare.c programs.c random.c tracee.c truth.c

vpath %.c $(dir $(core)) $(X86)

$(O)/aheadcheck: $(patsubst %.c,$(O)/%.o,$(tool) $(notdir $(kernel)))
	$(CC) $(ALL_CFLAGS) -o $@ $^

$(O)/%.o: %.c $(headers) | $(stubs)
	$(CC) $(ALL_CFLAGS) -c -o $@ $<

$(O)/core-test: core-test.c $(core) $(headers) | $(stubs)
	clang $(ALL_CFLAGS) $(SANITIZE) -o $@ $(filter %.c,$^)

$(O)/fuzz: fuzz.c $(kernel) $(headers) | $(stubs)
	clang $(ALL_CFLAGS) $(SANITIZE) -fsanitize=fuzzer -o $@ $(filter %.c,$^)

$(stubs):
	mkdir -p $(@D)
	touch $@

.DELETE_ON_ERROR:
