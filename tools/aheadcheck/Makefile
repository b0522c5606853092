# SPDX-License-Identifier: GPL-2.0
# Tools in user space around the kernel's look-ahead. See docs/look-ahead.md.

# The interpreter. CC must build aheadcheck for that CPU, but the fuzzer runs on the host.
ARCH ?= $(patsubst aarch64,arm64,$(shell uname -m))
O ?= ../../build/aheadcheck/$(ARCH)
CFLAGS ?= -O2 -g

# This sets karch, and what else belongs to the architecture.
include $(ARCH)/rules.mk

ALL_CFLAGS := -std=gnu11 -D_GNU_SOURCE -iquote . -iquote $(ARCH) -I$(O)/include \
	      -idirafter ../../include -idirafter $(karch)/include -include kernel.h \
	      -Wall -Wextra -Wno-sign-compare -Wno-unused-parameter \
	      -Wno-missing-field-initializers -Werror $(CFLAGS)
SANITIZE := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all

# kernel.h stands in for all of these.
stubs := $(patsubst %,$(O)/include/%.h,linux/array_size linux/bitops linux/bits linux/container_of \
	   linux/cpufeature linux/minmax linux/nospec linux/perf_sw_branch linux/sizes \
	   linux/string linux/unaligned uapi/linux/perf_event)
core := ../../kernel/events/look_ahead.c
kernel := $(core) $(wildcard $(INTERPRETER)/*.c) $(obstacle)
headers := $(wildcard *.h $(ARCH)/*.h $(INTERPRETER)/*.h) ../../include/linux/perf_look_ahead.h \
	   $(karch)/include/asm/look_ahead.h
tool += main.c compare.c programs.c random.c stops.c tracee.c cpu.c generate.c truth.c
objects = $(patsubst %.c,$(O)/%.o,$(notdir $(1)))

vpath %.c $(ARCH) $(sort $(dir $(kernel)))

.DEFAULT_GOAL := $(O)/aheadcheck
$(O)/aheadcheck: $(call objects,$(tool) $(kernel))
	$(CC) $(ALL_CFLAGS) -o $@ $^

$(addprefix $(O)/,$(programs)): $(O)/%: $(O)/%.o $(call objects,$(kernel))
	$(CC) $(ALL_CFLAGS) -o $@ $^

# The benchmark, for x86-64
$(O)/aheadbench: $(call objects,aheadbench.c costs.c) | $(O)/sampler.so
	$(CC) $(ALL_CFLAGS) -o $@ $^

$(O)/sampler.so: $(call objects,sampler.c features.c truth.c $(kernel)) x86_64/load.S
	$(CC) $(CFLAGS) -shared -Wl,-z,now -o $@ $^

# As in the kernel, so that the benchmark times the same code
$(call objects,$(kernel)): ALL_CFLAGS += -mgeneral-regs-only -ftrivial-auto-var-init=zero \
					    $(KERNEL_CFLAGS)

$(O)/%.o: %.c $(headers) | $(stubs)
	$(CC) $(ALL_CFLAGS) -fPIC -fvisibility=hidden -c -o $@ $<

$(O)/core-test: core-test.c $(core) $(headers) | $(stubs)
	clang $(ALL_CFLAGS) $(SANITIZE) -o $@ $(filter %.c,$^)

$(O)/fuzz: fuzz.c fuzz-leg.c $(kernel) $(headers) | $(stubs)
	clang $(ALL_CFLAGS) $(SANITIZE) -fsanitize=fuzzer -o $@ $(filter %.c,$^)

$(stubs):
	mkdir -p $(@D)
	touch $@

.DELETE_ON_ERROR:
