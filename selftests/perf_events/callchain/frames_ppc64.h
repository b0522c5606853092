/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SELFTESTS_CALLCHAIN_FRAMES_PPC64_H
#define SELFTESTS_CALLCHAIN_FRAMES_PPC64_H

/* Each stores to @page, in a state that frames_ppc64.S describes, and notes its return address. */
typedef void shape(void *page, unsigned long word);

shape touch_frameless, touch_unsaved, touch_framed, touch_popped, touch_lr_in_register;
shape touch_lr_on_stack, touch_in_helper, touch_in_probe_loop, touch_before_jump;
shape touch_like_go, touch_like_v8;

/* With r1 at @word */
shape touch_on_stack;

/* The first entries of the true chain after the sampled address, up to a 0 */
extern unsigned long noted_returns[];

/* Addresses that follow a call in an ordinary function, and one that follows none */
extern const char some_return[], other_return[], stale_return[], no_return[];

#endif
