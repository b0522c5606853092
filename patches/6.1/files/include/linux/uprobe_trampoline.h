/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _LINUX_UPROBE_TRAMPOLINE_H
#define _LINUX_UPROBE_TRAMPOLINE_H

/* The address that a uretprobe makes the current task return to, or -1 */
unsigned long uprobe_get_trampoline_vaddr(void);

#endif /* _LINUX_UPROBE_TRAMPOLINE_H */
