/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CALLCHAIN_MODE_H
#define __PERF_CALLCHAIN_MODE_H

const char *callchain__default_mode(void);

#endif /* __PERF_CALLCHAIN_MODE_H */
