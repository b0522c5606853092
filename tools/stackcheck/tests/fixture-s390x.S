/* SPDX-License-Identifier: GPL-2.0 */
/* Never run. The tests write profiles by its labels, most of which fixture-ppc64le.S shares. */
#define FUNCTION(name)	.globl name; .type name, @function; name: .cfi_startproc
#define END(name)	.cfi_endproc; .size name, . - name
#define FRAME		stmg %r14,%r15,112(%r15); .cfi_offset 14, -48; \
			aghi %r15,-160; .cfi_def_cfa_offset 320

	.text
FUNCTION(_start)
		FRAME
call_middle:	brasl	%r14,middle
after_middle:
call_tail:	brasl	%r14,tail
after_tail:
call_pointer:	basr	%r14,%r1
after_pointer:	lghi	%r2,1
after_no_call:
call_import:	brasl	%r14,imported@PLT
after_import:	brasl	%r14,switcher
after_switcher:	brasl	%r14,thunk
after_thunk:
call_executed:	exrl	0,executed_call
after_executed:	llilf	%r1,0x0de1		/* ends in the bytes of a call */
after_lookalike:
call_last:	brasl	%r14,other
END(_start)
after_last:

FUNCTION(middle)
		FRAME
call_leaf:	brasl	%r14,leaf
after_leaf:	lghi	%r2,1
in_middle:	lmg	%r14,%r15,272(%r15)
		br	%r14
END(middle)

FUNCTION(tail)
tail_jump:	jg	leaf
END(tail)

FUNCTION(leaf)
		lghi	%r2,1
in_leaf:	.byte	0xe6, 0, 0x07, 0xfe, 0, 0xff	/* unassigned, and looks like a return */
cond_jump:	cgij	%r2,0,8,leaf_end
jump:		j	leaf_end
		lghi	%r2,3
leaf_end:	lghi	%r2,2
cond_return:	ber	%r14
return:		br	%r14
END(leaf)

FUNCTION(other)
in_other:	lghi	%r2,1
executed_move:	exrl	%r2,move
opaque:		ex	0,0(%r5)
executed_jump:	exrl	0,relative_jump
other_end:
executed_return: exrl	0,a_return
END(other)

FUNCTION(switcher)
		FRAME
pointer_jump:	br	%r1
END(switcher)

/* As LLVM leaves it, the rules still show the frame at the jump. */
FUNCTION(popper)
		FRAME
		lmg	%r14,%r15,272(%r15)
		br	%r1
END(popper)

FUNCTION(calls_popper)
		FRAME
		brasl	%r14,popper
after_popper:	lghi	%r2,1
END(calls_popper)

FUNCTION(thunk)
thunk_jump:	exrl	0,1f
		j	.
1:		br	%r1
END(thunk)

FUNCTION(crosser)
		svc	64
1:		csg	%r1,%r2,0(%r3)
		jne	1b
crosser_return:	br	%r14
END(crosser)

FUNCTION(trampoline)
sigreturn:	svc	173
		.word	0
END(trampoline)

executed_call:	basr	%r14,%r1
relative_jump:	j	other_end
a_return:	br	%r14
move:		mvc	0(1,%r2),0(%r3)
