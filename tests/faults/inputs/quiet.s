# A guest that only exits.
	.globl	_start
_start:
	li	a0, 0
	li	a7, 93
	ecall
