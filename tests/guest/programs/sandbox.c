/* Tries the edges of the tree that sandbox_test makes. The arguments are a scenario and its root.
 */
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "check.h"

static int open_as(const char *path, int descriptor)
{
    int opened = open(path, O_RDONLY);
    return opened >= 0 && dup2(opened, descriptor) == descriptor;
}

static const char *root;

static const char *in_root(const char *name)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    return path;
}

static int holds_text(const char *path)
{
    char text[8] = "";
    int file = open(path, O_RDONLY);
    return file >= 0 && read(file, text, 7) == 4 && strcmp(text, "text") == 0 && close(file) == 0;
}

static void create(const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    CHECK(file >= 0 && write(file, "text", 4) == 4 && close(file) == 0);
}

static void check_absent(int directory, const char *path)
{
    struct stat status;
    CHECK_FAILS(openat(directory, path, O_RDONLY), ENOENT);
    CHECK_FAILS(openat(directory, path, O_WRONLY | O_CREAT | O_TRUNC, 0600), ENOENT);
    CHECK_FAILS(fstatat(directory, path, &status, 0), ENOENT);
    CHECK_FAILS(faccessat(directory, path, F_OK, 0), ENOENT);
    CHECK_FAILS(fchmodat(directory, path, 0, 0), ENOENT);
    CHECK_FAILS(linkat(directory, path, AT_FDCWD, "/tmp/twin", AT_SYMLINK_FOLLOW), ENOENT);
}

static void check_ways_out(void)
{
    check_absent(AT_FDCWD, in_root("outside/file"));
    check_absent(AT_FDCWD, "../outside/file");
    check_absent(AT_FDCWD, "../work-too/file");
    check_absent(AT_FDCWD, "relative/file");
    check_absent(AT_FDCWD, "absolute");
    CHECK(symlink(in_root("outside"), "made") == 0 && symlink("loop", "loop") == 0);
    check_absent(AT_FDCWD, "made/file");
    CHECK_FAILS(open("loop", O_RDONLY), ELOOP);
    CHECK_FAILS(chdir("made"), ENOENT);
    CHECK_FAILS(rename("file", "made/moved"), ENOENT);
    CHECK_FAILS(unlink("../outside/file"), ENOENT);
    CHECK_FAILS(mkdir("../new", 0700), ENOENT);
    CHECK_FAILS(open("..", O_RDONLY), ENOENT);

    /* A second name for a link is still a link. */
    CHECK(link("absolute", "twin") == 0);
    check_absent(AT_FDCWD, "twin");

    CHECK(open_as(".", 9) && holds_text("/proc/self/fd/9/file"));
    check_absent(9, "../outside/file");
    check_absent(AT_FDCWD, "/proc/self/fd/9/../outside/file");
    CHECK(chdir("..") == 0 && holds_text("work/file"));
    check_absent(AT_FDCWD, "outside/file");
    CHECK(fchdir(9) == 0 && holds_text("file"));
}

static void check_ways_within(void)
{
    char path[PATH_MAX];
    CHECK(holds_text(in_root("work/file")) && holds_text("../work/./file"));
    CHECK(symlink(in_root("work/file"), "inside") == 0 && holds_text("inside"));
    CHECK(realpath("inside", path) && strcmp(path, in_root("work/file")) == 0);
    CHECK_FAILS(open("file/", O_RDONLY), ENOTDIR);

    /* A descriptor follows its folder. */
    CHECK(mkdir("one", 0700) == 0 && mkdir("one/two/", 0700) == 0);
    CHECK(open_as("one/two", 8) && rename("one/two", "two") == 0);
    CHECK(faccessat(8, "../file", R_OK, 0) == 0);
    check_absent(8, "../../outside/file");
    CHECK_FAILS(rmdir("one/."), EINVAL);
}

static void check_read_only(const char *path)
{
    CHECK_FAILS(open(path, O_WRONLY), EROFS);
    CHECK_FAILS(open(path, O_RDONLY | O_TRUNC), EROFS);
    CHECK_FAILS(truncate(path, 0), EROFS);
    CHECK_FAILS(chmod(path, 0), EROFS);
    CHECK_FAILS(access(path, W_OK), EROFS);
    CHECK_FAILS(unlink(path), EROFS);
    CHECK_FAILS(rename(path, "/tmp/moved"), EROFS);
    CHECK_FAILS(rename("file", path), EROFS);
    CHECK_FAILS(linkat(AT_FDCWD, path, AT_FDCWD, "second", AT_SYMLINK_FOLLOW), EXDEV);

    CHECK(open_as(path, 7));
    CHECK_FAILS(fchmod(7, 0), EROFS);
    CHECK_FAILS(open("/proc/self/fd/7", O_RDWR), EROFS);
    CHECK_FAILS(mmap(NULL, 1, PROT_WRITE, MAP_SHARED, 7, 0), EACCES);
}

static void check_temporary(void)
{
    int entries = 0;
    DIR *folder = opendir("/tmp");
    while (folder && readdir(folder)) {
        entries++;
    }
    CHECK(folder && closedir(folder) == 0 && entries == 2);

    /* What is left here must not keep the folder from being removed, nor take others with it. */
    CHECK(mkdir("/tmp/a", 0700) == 0 && mkdir("/tmp/a/b", 0700) == 0);
    create("/tmp/a/b/file");
    CHECK(holds_text("/tmp/a/b/file") && chmod("/tmp/a/b", 0) == 0);
    CHECK(symlink(in_root("outside"), "/tmp/a/link") == 0);
}

static void check_devices(void)
{
    char byte = 1;
    int zero = open("/dev/zero", O_RDWR);
    int null = open("/dev/null", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    CHECK(zero >= 0 && read(zero, &byte, 1) == 1 && byte == 0);
    CHECK(null >= 0 && write(null, "x", 1) == 1);
    CHECK(holds_text("/dev/stdin"));
    CHECK_FAILS(open("/dev/stdin", O_WRONLY), EACCES);
    CHECK_FAILS(open("/dev/stdin", O_RDONLY | O_TRUNC), EACCES);
    CHECK_FAILS(fchmod(STDIN_FILENO, 0), EROFS);
}

static void check_given_folders(void)
{
    CHECK(holds_text("nest/kept/file") && holds_text("/lib/file"));
    check_read_only("nest/kept/file");
    check_read_only("/lib/file");
    check_read_only("nest/program");
    check_read_only("/proc/self/exe");
    CHECK_FAILS(open("nest/kept/new", O_WRONLY | O_CREAT, 0600), EROFS);
    CHECK_FAILS(mkdir("nest/kept/new", 0700), EROFS);
    CHECK_FAILS(rename("nest", "elsewhere"), EBUSY);
    check_absent(AT_FDCWD, "/lib/../../outside/file");
}

int main(int count, char **arguments)
{
    const char *scenario = arguments[1];
    root = arguments[count - 1];
    check_temporary();
    check_devices();

    if (strcmp(scenario, "none") == 0) {
        check_absent(AT_FDCWD, "file");
        check_absent(AT_FDCWD, "/lib/file");
        return 0;
    }
    check_ways_out();
    check_ways_within();
    create("new");
    if (strcmp(scenario, "given") == 0) {
        check_given_folders();
    }
    return 0;
}
