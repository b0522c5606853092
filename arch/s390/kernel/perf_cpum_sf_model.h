/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Route the sampling driver's instructions to the model of the facility
 */
#ifndef _S390_PERF_CPUM_SF_MODEL_H
#define _S390_PERF_CPUM_SF_MODEL_H

#include <linux/types.h>
#include <asm/cpu_mf.h>

#ifdef CONFIG_S390_CPUM_SF_MODEL

extern bool cpum_sf_model_on;

int cpum_sf_model_qsi(struct hws_qsi_info_block *info);
int cpum_sf_model_lsctl(const struct hws_lsctl_request_block *req);

/* A macro does not expand itself: the inner names are those of <asm/cpu_mf.h>. */
#define cpum_sf_avail()	(cpum_sf_model_on || cpum_sf_avail())
#define qsi(...)	(cpum_sf_model_on ? cpum_sf_model_qsi(__VA_ARGS__) : qsi(__VA_ARGS__))
#define lsctl(...)	(cpum_sf_model_on ? cpum_sf_model_lsctl(__VA_ARGS__) : lsctl(__VA_ARGS__))

#endif /* CONFIG_S390_CPUM_SF_MODEL */

#endif /* _S390_PERF_CPUM_SF_MODEL_H */
