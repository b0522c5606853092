/* SPDX-License-Identifier: GPL-2.0 */
#define array_index_nospec(index, size)	((void)(size), (index))
