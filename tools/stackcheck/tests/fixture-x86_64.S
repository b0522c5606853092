/* SPDX-License-Identifier: GPL-2.0 */
/* Never run. The tests write profiles by its labels, most of which fixture-arm64.S shares. */
#define FUNCTION(name)	.globl name; .type name, @function; name: .cfi_startproc
#define END(name)	.cfi_endproc; .size name, . - name

	.text
FUNCTION(_start)
call_leaf:	call	leaf
after_leaf:
call_pointer:	call	*8(%rax)
after_pointer:	mov	$0xd0ff0000, %eax	/* ends like "call *%rax" */
after_no_call:
call_import:	call	imported@PLT
after_import:
pointer_jump:	notrack jmp *%rax
END(_start)

FUNCTION(leaf)
		endbr64
in_leaf:	movabs	$0xc3c3c3c3c3c3c3c3, %rax	/* holds what looks like "ret" */
		vpcmpeqb (%rdi), %ymm16, %k0
		kmovd	%k0, %eax
cond_jump:	jne	leaf_end
count_jump:	loop	leaf
jump:		jmp	leaf_end
		nop
leaf_end:	nop
return:		rep ret
END(leaf)

FUNCTION(crosser)
		syscall
		lock cmpxchg %ecx, (%rdi)
		rep movsb
crosser_return:	ret
END(crosser)

FUNCTION(trapper)
		ud2
trapper_return:	ret
END(trapper)

FUNCTION(other)
own_address:	call	other_end
other_end:
opaque:		lretq
END(other)

FUNCTION(novel)
unknown:	.byte	0xd5, 0x10, 0xff, 0xd0	/* APX's "call *%r16" */
after_unknown:	nop
novel_return:	ret
END(novel)

FUNCTION(stubs)
		nop
stub:		endbr64
		bnd jmp	*slot(%rip)
END(stubs)

FUNCTION(trampoline)
		nop
sigreturn:	mov	$15, %rax
		syscall
END(trampoline)

	.data
slot:	.quad	0

	.section .note.GNU-stack, "", @progbits
