/* SPDX-License-Identifier: GPL-2.0 */
#define LINK		14
#define QUANTUM		2
#define FRAME		160
#define SLOT		112	/* of the return address, in the caller's frame */
#define CFA_BIAS	160
#define CALL(name)	brasl 14, name
#define CALL_POINTER	basr 14, 1
#define JUMP_POINTER	br 1
#define POP		lmg 14, 15, FRAME + SLOT(15)
#define WORK		lghi 2, 1
#define RETURN		br 14
