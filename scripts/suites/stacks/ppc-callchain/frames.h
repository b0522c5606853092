/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FRAMES_H
#define FRAMES_H

void touch_on_stack(char *page, void *sp);
void touch_unsaved(char *page);
void touch_framed(char *page, unsigned long word);

#endif
