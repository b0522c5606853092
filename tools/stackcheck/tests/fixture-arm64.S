/* SPDX-License-Identifier: GPL-2.0 */
/* Never run. The tests write profiles by its labels, most of which fixture-x86_64.S shares. */
#define FUNCTION(name)	.globl name; .type name, %function; name: .cfi_startproc
#define END(name)	.cfi_endproc; .size name, . - name

	.text
FUNCTION(_start)
call_leaf:	bl	leaf
after_leaf:
call_pointer:	blr	x1
after_pointer:	mov	x0, #1
after_no_call:
call_import:	bl	imported
after_import:
pointer_jump:	br	x30
END(_start)

FUNCTION(leaf)
		hint	#25			/* paciasp */
in_leaf:	fadd	d0, d0, d1
cond_jump:	b.ne	leaf_end
count_jump:	tbnz	x0, #40, leaf
jump:		b	leaf_end
		nop
leaf_end:	hint	#29			/* autiasp */
return:		ret
END(leaf)

FUNCTION(crosser)
		svc	#0
1:		ldxr	x1, [x0]
		stxr	w2, x1, [x0]
		cbnz	w2, 1b
crosser_return:	ret
END(crosser)

FUNCTION(trapper)
		brk	#1
trapper_return:	ret
END(trapper)

FUNCTION(other)
own_address:	bl	other_end
other_end:
opaque:		eret
END(other)

FUNCTION(novel)
unknown:	.inst	0xd73f0822		/* blraa x1, x2 */
after_unknown:	nop
novel_return:	ret
END(novel)

FUNCTION(stubs)
		nop
stub:		hint	#34			/* bti c */
		adrp	x16, slot
		ldr	x17, [x16, #:lo12:slot]
		add	x16, x16, #:lo12:slot
		br	x17
END(stubs)

FUNCTION(trampoline)
		nop
sigreturn:	mov	x8, #139
		svc	#0
END(trampoline)

	.data
	.balign	8
slot:	.quad	0
