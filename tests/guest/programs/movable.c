/* A static, position-independent program. It has no C library, so it relocates itself. */
#include <elf.h>

#define HIDDEN __attribute__((visibility("hidden")))

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
HIDDEN extern char __ehdr_start[];
HIDDEN extern const Elf64_Dyn _DYNAMIC[];

static const char *volatile greeting = "moved\n";

static void call(long number, long first, const void *second, long third)
{
    register long a0 __asm__("a0") = first;
    register const void *a1 __asm__("a1") = second;
    register long a2 __asm__("a2") = third;
    register long a7 __asm__("a7") = number;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
}

void _start(void)
{
    for (const Elf64_Dyn *entry = _DYNAMIC; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_RELA) {
            const Elf64_Rela *only = (const Elf64_Rela *)(__ehdr_start + entry->d_un.d_ptr);
            *(char **)(__ehdr_start + only->r_offset) = __ehdr_start + only->r_addend;
        }
    }
    call(64, 1, greeting, 6);
    call(93, 7, 0, 0);
}
/* NOLINTEND(bugprone-reserved-identifier) */
