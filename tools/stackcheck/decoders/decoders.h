/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel's look-ahead has decoders of its own for x86-64 and arm64. A judge that shared their
 * authors could share their mistakes, so these come from libraries. Each is NULL in a build
 * without its library.
 */
#ifndef STACKCHECK_DECODERS_H
#define STACKCHECK_DECODERS_H

#include "../arch.h"

#ifdef HAVE_ZYDIS
bool decode_x86_64(const struct code *code, u64 addr, struct insn *insn);
#else
#define decode_x86_64 NULL
#endif

#ifdef HAVE_CAPSTONE
bool decode_arm64(const struct code *code, u64 addr, struct insn *insn);
#else
#define decode_arm64 NULL
#endif

#endif
