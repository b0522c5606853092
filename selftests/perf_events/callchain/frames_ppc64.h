/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SELFTESTS_CALLCHAIN_FRAMES_PPC64_H
#define SELFTESTS_CALLCHAIN_FRAMES_PPC64_H

/* frames_ppc64.S describes the state in which each touches the page. */
void touch_on_stack(char *page, void *sp);
void touch_unsaved(char *page);
void touch_framed(char *page, unsigned long word);

#endif
