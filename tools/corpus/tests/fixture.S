/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Code that is judged and never run, so its unwind rules describe frames that it does not make.
 * in_NAME is the address in NAME that a stack holds. -include gives the architecture's macros.
 */
	.set	frame_size, FRAME
	.set	return_slot, SLOT
	.set	call_size, in_go_work - go_work

	.macro	begin name, frame
	.type	\name, @function
\name:	.cfi_startproc
	.ifc	\frame, root
	.cfi_undefined LINK
	.endif
	.ifc	\frame, frame
	.cfi_def_cfa_offset FRAME + CFA_BIAS
	.cfi_offset LINK, SLOT - CFA_BIAS
	.endif
	.endm

	.macro	finish name
in_\name:
	RETURN
	.cfi_endproc
	.size	\name, . - \name
	.endm

#define FUNCTION(name, frame, body)	begin name, frame; body; finish name
#define GO_FUNCTION(name, body)		go_##name: body; in_go_##name: RETURN; end_##name:

	.text
	.globl	_start
	FUNCTION(_start, root, CALL(outer))
	FUNCTION(outer, frame, CALL(dispatch))
	FUNCTION(dispatch, frame, CALL_POINTER)
	FUNCTION(inner, frame, CALL(leaf))
	FUNCTION(leaf, none, WORK)
	FUNCTION(stranger, frame, CALL(outer))
	FUNCTION(tail, frame, POP; JUMP_POINTER)
	FUNCTION(calls_tail, root, CALL(tail))
	FUNCTION(switch, frame, JUMP_POINTER)
	FUNCTION(calls_switch, root, CALL(switch))
	FUNCTION(_Unwind_Resume, frame, CALL(leaf))
	FUNCTION(resumes, root, CALL(_Unwind_Resume))
bare:	CALL(leaf)
in_bare:
	RETURN
	FUNCTION(calls_bare, root, CALL(bare))

	GO_FUNCTION(goexit, WORK)
	GO_FUNCTION(main, CALL(go_work))
	GO_FUNCTION(work, CALL(go_leaf))
	GO_FUNCTION(preempt, WORK)
	GO_FUNCTION(leaf, WORK)

	.macro	go_entry name, text, frame
	.long	go_\name - go_goexit, func_\name - functions
	.subsection 1
func_\name:
	.long	go_\name - go_goexit, name_\name - header, 0, 0, sizes_\name - header, 0, 0, 0, 0, 0
	.subsection 2
name_\name:
	.asciz	"\text"
sizes_\name:
	.uleb128 2 * (\frame + 1), (end_\name - go_\name) / QUANTUM, 0
	.subsection 0
	.endm

	.section .gopclntab, "a"
	.balign	8
header:	.long	0xfffffff0
	.byte	0, 0, QUANTUM, 8
	.quad	5, 0, go_goexit, 0, 0, 0, 0, functions - header
functions:
	go_entry goexit, runtime.goexit, 0
	go_entry main, main.main, FRAME
	go_entry work, main.work, FRAME
	go_entry preempt, runtime.asyncPreempt, FRAME
	go_entry leaf, main.leaf, 0
	.long	end_leaf - go_goexit
