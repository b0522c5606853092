# SPDX-License-Identifier: GPL-2.0

# The scanner, which knows nothing of the kernel
obj-y += insn.o branch.o text.o cache.o jump.o path.o prologue.o extent.o search.o
obj-y += rule.o stack.o undecided.o linked.o hotspot.o go.o throw.o step.o

# Its use on the current task
obj-y += task.o young.o stubs.o walk.o share.o
