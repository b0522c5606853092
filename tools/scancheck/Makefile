# SPDX-License-Identifier: GPL-2.0
# Host tools around the kernel's s390 code scanner. See docs/s390-scanner.md.

O ?= ../../build/scancheck
KERNEL := ../../arch/s390/kernel/uscan

CFLAGS ?= -O2 -g
FLAGS := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror -Iinclude -I$(KERNEL) -idirafter ../../include
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all

SCANNER := $(filter-out %/task.c %/young.c %/stubs.c %/walk.c %/share.c,$(wildcard $(KERNEL)/*.c))
HEADERS := $(wildcard *.h include/linux/*.h $(KERNEL)/*.h)

all: $(O)/scancheck

$(O)/scancheck: scancheck.c score.c model.c truth.c flow.c $(SCANNER) $(HEADERS) | $(O)
	$(CC) $(FLAGS) $(CFLAGS) -o $@ $(filter %.c,$^) -ldw -lelf

$(O)/stale: stale.c $(SCANNER) $(HEADERS) | $(O)
	$(CC) $(FLAGS) $(CFLAGS) -o $@ $(filter %.c,$^)

$(O)/fuzz: fuzz.c $(SCANNER) $(HEADERS) | $(O)
	clang $(FLAGS) -O1 -g $(SANITIZE) -fsanitize=fuzzer -o $@ $(filter %.c,$^)

# Runs on s390x: give a cross compiler as CC.
$(O)/opcodes: opcodes.c $(KERNEL)/insn.c $(HEADERS) | $(O)
	$(CC) $(FLAGS) $(CFLAGS) -o $@ $(filter %.c,$^)

$(O):
	mkdir -p $@

.PHONY: all
