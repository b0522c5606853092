/* SPDX-License-Identifier: GPL-2.0 */
/* Fault on @page, standing on @stack, in a leaf whose caller seems to have a 160-byte frame. */
void touch(void *page, unsigned long *stack);

/* The epilogue of that caller */
extern const char touch_caller[];
