// SPDX-License-Identifier: GPL-2.0
#include <cpuid.h>

static bool features[2];

bool cpu_feature_enabled(int feature)
{
	return features[feature];
}

/* A virtual machine is slow at CPUID. */
static __attribute__((constructor)) void find_features(void)
{
	unsigned int ax, bx, cx, dx;

	features[X86_FEATURE_BMI1] = __get_cpuid_count(7, 0, &ax, &bx, &cx, &dx) && (bx & bit_BMI);
	features[X86_FEATURE_ABM] = __get_cpuid(0x80000001, &ax, &bx, &cx, &dx) && (cx & bit_LZCNT);
}
