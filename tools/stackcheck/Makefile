# SPDX-License-Identifier: GPL-2.0
# make [O=DIR] [CC=...] [EXTRA_CFLAGS=...] [LDFLAGS=...] [install [DESTDIR=...] [prefix=...]]

O ?= ../../build
prefix ?= /usr/local
bindir ?= $(prefix)/bin
mandir ?= $(prefix)/share/man

CFLAGS ?= -O2 -g
ALL_CFLAGS := -std=gnu11 -D_GNU_SOURCE -D__SANE_USERSPACE_TYPES__ \
	      -Wall -Wextra -Wno-unused-parameter -Werror $(CFLAGS) $(EXTRA_CFLAGS)
LDLIBS := -ldw -lelf -lz

OBJ := $(O)/stackcheck-objects
sources := $(wildcard *.c)

# x86-64 needs Zydis 4 and arm64 Capstone. A build that lacks one refuses that architecture.
# "make ZYDIS= CAPSTONE=" leaves them out even if they are there.
#
# $(call links,HEADER,FUNCTION,LIBRARY)
links = $(shell echo 'int main(void) { return !&$2; }' | \
	  $(CC) $(CFLAGS) $(EXTRA_CFLAGS) $(LDFLAGS) -include $1 -x c -o /dev/null - -Wl,-u,$2 $3 \
	  2>/dev/null && echo yes)

ZYDIS := $(call links,Zydis/Zydis.h,ZydisDecoderDecodeInstruction,-lZydis)
CAPSTONE := $(call links,capstone/capstone.h,cs_disasm_iter,-lcapstone)

ifneq ($(ZYDIS),)
sources += decoders/zydis.c
ALL_CFLAGS += -DHAVE_ZYDIS
LDLIBS += -lZydis
endif
ifneq ($(CAPSTONE),)
sources += decoders/capstone.c
ALL_CFLAGS += -DHAVE_CAPSTONE
LDLIBS += -lcapstone
endif

objects := $(patsubst %.c,$(OBJ)/%.o,$(sources))

$(O)/stackcheck: $(objects)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

# The test programs, each with a main() of its own
$(O)/test-%: $(OBJ)/tests/%.o $(filter-out %/main.o,$(objects))
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(OBJ)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

# These change when a library comes or goes.
$(OBJ)/arch-x86_64.o $(OBJ)/arch-arm64.o: $(OBJ)/libraries

$(OBJ)/libraries: FORCE
	@mkdir -p $(@D)
	@echo $(LDLIBS) | cmp -s - $@ || echo $(LDLIBS) >$@

install: $(O)/stackcheck
	install -D -m 755 $< "$(DESTDIR)$(bindir)/stackcheck"
	install -D -m 644 stackcheck.1 "$(DESTDIR)$(mandir)/man1/stackcheck.1"

clean:
	rm -rf $(OBJ) $(O)/stackcheck $(patsubst tests/%.c,$(O)/test-%,$(wildcard tests/*.c))

.PHONY: install clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:

-include $(wildcard $(OBJ)/*.d $(OBJ)/*/*.d)
