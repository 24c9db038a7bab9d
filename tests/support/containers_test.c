#include <stdalign.h>

#include "harness/suite.h"
#include "support/map.h"
#include "support/vector.h"

START_TEST(arena_memory_is_zeroed_and_aligned)
{
    struct arena arena = {0};
    for (size_t bytes = 1; bytes < 200000; bytes *= 3) {
        char *memory = ARENA_NEW(&arena, char, bytes);
        ck_assert_uint_eq((uintptr_t)memory % alignof(max_align_t), 0);
        ck_assert_int_eq(memory[0] | memory[bytes - 1], 0);
        memset(memory, 1, bytes);
    }
    arena_release(&arena);
}
END_TEST

START_TEST(an_overflowing_size_exhausts_the_arena)
{
    struct arena arena = {0};
    ck_assert_ptr_null(arena_allocate(&arena, SIZE_MAX / 2, 4));
    ck_assert(arena.exhausted);
}
END_TEST

START_TEST(a_vector_keeps_its_items_as_it_grows)
{
    struct arena arena = {0};
    VECTOR(int) squares = {0};
    for (int number = 0; number < 1000; number++) {
        bool pushed = VECTOR_PUSH(&arena, &squares, number * number);
        ck_assert(pushed);
    }

    ck_assert_uint_eq(squares.count, 1000);
    ck_assert_int_eq(squares.items[7], 49);
    ck_assert_int_eq(squares.items[999], 998001);
    arena_release(&arena);
}
END_TEST

START_TEST(a_map_finds_replaces_and_forgets)
{
    struct arena arena = {0};
    struct map map = {0};
    char values[1000];
    ck_assert_ptr_null(map_find(&map, 0));
    for (uint64_t index = 0; index < sizeof values; index++) {
        ck_assert(map_put(&arena, &map, index << 12, &values[index]));
    }

    ck_assert(map_put(&arena, &map, 5 << 12, &values[0]));
    ck_assert(map_put(&arena, &map, 6 << 12, NULL));
    ck_assert_ptr_eq(map_find(&map, 0), &values[0]);
    ck_assert_ptr_eq(map_find(&map, 999 << 12), &values[999]);
    ck_assert_ptr_eq(map_find(&map, 5 << 12), &values[0]);
    ck_assert_ptr_null(map_find(&map, 6 << 12));
    ck_assert_ptr_null(map_find(&map, 1));
    arena_release(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, arena_memory_is_zeroed_and_aligned);
    tcase_add_test(tests, an_overflowing_size_exhausts_the_arena);
    tcase_add_test(tests, a_vector_keeps_its_items_as_it_grows);
    tcase_add_test(tests, a_map_finds_replaces_and_forgets);
}
