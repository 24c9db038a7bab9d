/* What a guest can reach, set up through the public interface in a tree of the test's own. */
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "fusesim/guest.h"
#include "guest/run.h"

static void shell(const char *command)
{
    /* NOLINTNEXTLINE(bugprone-command-processor) */
    ck_assert_msg(system(command) == 0, "%s", command);
}

/* Lists all that must stay as it is, with modes, sizes and times. */
#define LIST_GUARDED                                                                        \
    "find ../outside ../work-too ../sysroot ../scratch/. nest/kept nest/program ! -name . " \
    "-printf '%p %m %s %C@\\n'"

/* Leaves the process in the tree's folder `work`. */
static void make_tree(const char *parent, char root[PATH_MAX])
{
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/sandbox-XXXXXX", parent);
    ck_assert(mkdtemp(pattern) && realpath(pattern, root) && chdir(root) == 0);
    shell("mkdir scratch && for folder in outside work work-too work/nest/kept sysroot/lib; do "
          "mkdir -p $folder && printf text > $folder/file; done && "
          "ln -s ../outside work/relative && ln -s \"$PWD/outside/file\" work/absolute && "
          "cp '" PROGRAMS "sandbox' work/nest/program");
    ck_assert(chdir("work") == 0 && setenv("TMPDIR", "../scratch", true) == 0);
    shell(LIST_GUARDED " > ../before");
}

static void remove_tree(const char *root)
{
    char command[PATH_MAX + 16];
    snprintf(command, sizeof command, "rm -r '%s'", root);
    ck_assert(unsetenv("TMPDIR") == 0 && chdir(PROGRAMS) == 0);
    shell(command);
}

static fusesim_guest *create_guest(void)
{
    fusesim_config *config;
    fusesim_guest *guest;
    ck_assert_int_eq(fusesim_config_create(&config), FUSESIM_OK);
    ck_assert_int_eq(fusesim_guest_create(config, &guest), FUSESIM_OK);
    fusesim_config_destroy(config);
    return guest;
}

static void choose_folders(fusesim_guest *guest, const char *scenario)
{
    if (strcmp(scenario, "given") == 0) {
        ck_assert_int_eq(fusesim_guest_add_folder(guest, "nest/kept", FUSESIM_ACCESS_READ),
                         FUSESIM_OK);
        ck_assert_int_eq(fusesim_guest_add_folder(guest, ".", FUSESIM_ACCESS_READ_WRITE),
                         FUSESIM_OK);
        ck_assert_int_eq(fusesim_guest_set_sysroot(guest, "../sysroot"), FUSESIM_OK);
    } else if (strcmp(scenario, "none") == 0) {
        ck_assert_int_eq(fusesim_guest_clear_folders(guest), FUSESIM_OK);
        ck_assert_int_eq(fusesim_guest_set_sysroot(guest, NULL), FUSESIM_OK);
    }
}

static const struct {
    const char *parent;
    const char *scenario;
} sandboxes[] = {
    {"/tmp", "default"},   {"/tmp", "given"},   {"/tmp", "none"},
    {PROGRAMS, "default"}, {PROGRAMS, "given"}, {PROGRAMS, "none"},
};

START_TEST(a_guest_reaches_and_changes_only_what_it_is_given)
{
    char root[PATH_MAX];
    make_tree(sandboxes[_i].parent, root);
    const char *arguments[] = {"program", sandboxes[_i].scenario, root, NULL};
    int input = open("../outside/file", O_RDONLY);

    fusesim_guest *guest = create_guest();
    fusesim_guest_result result = {.size = sizeof result};
    choose_folders(guest, sandboxes[_i].scenario);
    ck_assert_int_eq(fusesim_guest_set_stream(guest, STDIN_FILENO, input), FUSESIM_OK);
    ck_assert_int_eq(fusesim_guest_load(guest, "nest/program", arguments, NULL), FUSESIM_OK);
    ck_assert_int_eq(fusesim_guest_run(guest, NULL, 0, UINT64_MAX), FUSESIM_OK);
    ck_assert_int_eq(fusesim_guest_get_result(guest, &result), FUSESIM_OK);
    ck_assert_int_eq(result.state, FUSESIM_GUEST_EXITED);
    ck_assert_int_eq(result.exit_code, 0);
    fusesim_guest_destroy(guest);
    close(input);

    shell(LIST_GUARDED " | diff ../before -");
    ck_assert_int_eq(access("new", F_OK) == 0, strcmp(sandboxes[_i].scenario, "none") != 0);
    remove_tree(root);
}
END_TEST

START_TEST(what_is_not_a_folder_is_named)
{
    fusesim_guest *guest = create_guest();
    ck_assert_int_eq(fusesim_guest_set_sysroot(guest, PROGRAMS "missing"), FUSESIM_ERROR_IO);
    ck_assert_str_eq(fusesim_guest_error(guest), PROGRAMS "missing: No such file or directory");
    ck_assert_int_eq(fusesim_guest_add_folder(guest, PROGRAMS "hello", FUSESIM_ACCESS_READ),
                     FUSESIM_ERROR_IO);
    ck_assert_str_eq(fusesim_guest_error(guest), PROGRAMS "hello: is not a folder");
    fusesim_guest_destroy(guest);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_guest_reaches_and_changes_only_what_it_is_given, sandboxes);
    tcase_add_test(tests, what_is_not_a_folder_is_named);
}
