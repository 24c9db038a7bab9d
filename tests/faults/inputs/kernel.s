	.text
	.globl	kernel
	.type	kernel, @function
kernel:
	.cfi_startproc
	ld	t0, 0(a0)
	addi	t0, t0, 1
	ld	t1, 8(a0)
	beqz	t1, .Lend
.Lend:
	sd	t0, 0(a1)
	mv	a0, t1
	sd	t1, 8(a1)
	ret
	.cfi_endproc
	.size	kernel, .-kernel
