# SPDX-License-Identifier: GPL-2.0
ifneq ($(filter x86 x86_64,$(ARCH)),)
# Only 64-bit programs. lib.mk has yet to choose $(CC), and clang's target is x86-64.
ifneq ($(LLVM)$(shell $(CROSS_COMPILE)gcc -dM -E -x c /dev/null | grep __LP64__),)
TEST_ARCH := x86_64
LOOKS_AHEAD := y
FRAME_CFLAGS := -fno-omit-frame-pointer
endif
endif
