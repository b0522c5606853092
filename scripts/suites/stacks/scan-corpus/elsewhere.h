/* SPDX-License-Identifier: GPL-2.0 */
/* Defined nowhere, so that the compiler cannot see into them. */
void use(void *pointer);
int get(int n);
_Noreturn void quit(int status);
