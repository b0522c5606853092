/* SPDX-License-Identifier: GPL-2.0 */
/* Never run. The tests write profiles by its labels, most of which fixture-s390x.S shares. */
#define FUNCTION(name)	.globl name; .type name, @function; name: .cfi_startproc
#define END(name)	.cfi_endproc; .size name, . - name
#define TOC(name)	addis 2,12,.TOC.-name@ha; addi 2,2,.TOC.-name@l; .localentry name, . - name
#define FRAME		mflr 0; std 0,16(1); stdu 1,-32(1); .cfi_def_cfa_offset 32; \
			.cfi_offset 65, 16

	.abiversion 2
	.machine power10
	.text
FUNCTION(_start)
		TOC(_start)
		FRAME
call_middle:	bl	middle
after_middle:
call_tail:	bl	tail
after_tail:
call_pointer:	bctrl
after_pointer:	li	3,1
after_no_call:
call_import:	bl	imported
after_import:	nop
		bl	switcher
after_switcher:	bl	unsaved
after_unsaved:
call_last:	bl	other
END(_start)
after_last:

FUNCTION(middle)
		TOC(middle)
middle_local:	FRAME
call_leaf:	bl	leaf
after_leaf:	li	3,1
in_middle:	addi	1,1,32
		.cfi_def_cfa_offset 0
in_epilogue:	ld	0,16(1)
		mtlr	0
		blr
END(middle)

FUNCTION(tail)
tail_jump:	b	leaf
END(tail)

FUNCTION(leaf)
		li	3,1
in_leaf:	.long	0x07f00000, 0x4e800020	/* an unassigned prefix, and what looks like blr */
cond_jump:	beq	leaf_end
jump:		b	leaf_end
		li	3,3
leaf_end:	li	3,2
cond_return:	beqlr
return:		blr
END(leaf)

FUNCTION(other)
in_other:	li	3,1
own_address:	bcl	20,31,other_end
other_end:	li	3,1
other_return:	blr
END(other)

FUNCTION(switcher)
		FRAME
pointer_jump:	bctr
END(switcher)

FUNCTION(unsaved)
		stdu	1,-32(1)
		.cfi_def_cfa_offset 32
in_unsaved:	addi	1,1,32
		.cfi_def_cfa_offset 0
		blr
END(unsaved)

FUNCTION(crosser)
		sc
1:		ldarx	4,0,3
		stdcx.	4,0,3
		bne	1b
crosser_return:	blr
END(crosser)

FUNCTION(trampoline)
call_handler:	bctrl
sigreturn:	addi	1,1,128
		li	0,172
		sc
END(trampoline)
