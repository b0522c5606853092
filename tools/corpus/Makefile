# SPDX-License-Identifier: GPL-2.0
# make O=DIR [CC=...] [CFLAGS=...] DIR/corpus-judge   for the host
# make O=DIR CC=... DIR/witness                       for a guest

O ?= ../../build
CFLAGS ?= -O2 -g
STACKCHECK := ../stackcheck
ALL_CFLAGS := -std=gnu11 -D_GNU_SOURCE -D__SANE_USERSPACE_TYPES__ -I$(STACKCHECK) \
	      -Wall -Wextra -Wno-unused-parameter -Werror $(CFLAGS)

OBJ := $(O)/corpus-objects
own := $(patsubst %.c,$(OBJ)/%.o,$(filter-out witness.c,$(wildcard *.c)))
shared := $(patsubst $(STACKCHECK)/%.c,$(OBJ)/stackcheck/%.o,$(wildcard $(STACKCHECK)/*.c))

$(O)/corpus-judge: $(own) $(OBJ)/stackcheck.a
	$(CC) $(ALL_CFLAGS) -o $@ $^ -ldw -lelf -lz

$(O)/witness: witness.c record.h $(wildcard $(STACKCHECK)/arch*.[ch])
	$(CC) $(ALL_CFLAGS) -o $@ $(filter %.c,$^)

# From an archive, the linker takes only what the judge uses.
$(OBJ)/stackcheck.a: $(shared)
	$(RM) $@
	$(AR) rcs $@ $^

$(OBJ)/stackcheck/%.o: $(STACKCHECK)/%.c Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(OBJ)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

.DELETE_ON_ERROR:

-include $(wildcard $(OBJ)/*.d $(OBJ)/stackcheck/*.d)
