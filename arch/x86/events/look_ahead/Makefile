# SPDX-License-Identifier: GPL-2.0
obj-y := decode.o integer.o opcodes.o shortcut.o step.o vector.o
