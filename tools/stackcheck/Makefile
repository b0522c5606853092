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
objects := $(patsubst %.c,$(OBJ)/%.o,$(wildcard *.c))

$(O)/stackcheck: $(objects)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

# The test programs, each with a main() of its own
$(O)/test-%: $(OBJ)/tests/%.o $(filter-out %/main.o,$(objects))
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(OBJ)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

install: $(O)/stackcheck
	install -D -m 755 $< "$(DESTDIR)$(bindir)/stackcheck"
	install -D -m 644 stackcheck.1 "$(DESTDIR)$(mandir)/man1/stackcheck.1"

clean:
	rm -rf $(OBJ) $(O)/stackcheck $(patsubst tests/%.c,$(O)/test-%,$(wildcard tests/*.c))

.PHONY: install clean
.SECONDARY:
.DELETE_ON_ERROR:

-include $(wildcard $(OBJ)/*.d $(OBJ)/tests/*.d)
