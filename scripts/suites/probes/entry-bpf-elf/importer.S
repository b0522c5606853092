/* SPDX-License-Identifier: GPL-2.0 */
/* A library that uses two functions of distances.S, and defines none */
	.abiversion 2
	.data
	.quad	entry_0, entry_8
