/* The compiler's 128-bit integers. */
#ifndef GUEST_HART_WIDE_H
#define GUEST_HART_WIDE_H

__extension__ typedef __int128 int128;
__extension__ typedef unsigned __int128 uint128;

#endif
