/* SPDX-License-Identifier: GPL-2.0 */
#include <linux/const.h>

#define BIT(nr)	_BITUL(nr)
