/* SPDX-License-Identifier: GPL-2.0 */
#include <bpf/libbpf_version.h>

/* Linux 6.1 has libbpf 1.1. */
#define HAVE_MULTI_UPROBES (LIBBPF_MAJOR_VERSION > 1 || LIBBPF_MINOR_VERSION >= 3)
