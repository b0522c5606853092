# SPDX-License-Identifier: GPL-2.0
ifneq ($(filter powerpc ppc64le,$(ARCH)),)
# Only the 64-bit ELFv2 ABI. lib.mk has yet to choose $(CC), and clang's target is ELFv2.
ifneq ($(LLVM)$(shell $(CROSS_COMPILE)gcc -dM -E -x c /dev/null | grep '_CALL_ELF 2'),)
TEST_ARCH := ppc64
EXACT_CHAINS := y
FRAME_CFLAGS :=
endif
endif
