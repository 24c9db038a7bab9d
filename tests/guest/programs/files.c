/* Files, directories and descriptors, in a new directory that is removed at the end. */
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "check.h"

static int create(const char *name)
{
    int file = open(name, O_RDWR | O_CREAT | O_EXCL, 0640);
    if (file < 0) {
        abort();
    }
    return file;
}

static void check_transfers(void)
{
    int file = create("text");
    const struct iovec parts[] = {{"abc", 3}, {"", 0}, {"defg", 4}};
    CHECK(writev(file, parts, 3) == 7);
    CHECK(pwrite(file, "X", 1, 1) == 1);
    CHECK(lseek(file, -5, SEEK_CUR) == 2);

    char text[8] = "";
    CHECK(read(file, text, 7) == 5 && strcmp(text, "cdefg") == 0);
    CHECK(pread(file, text, 7, 0) == 7 && strcmp(text, "aXcdefg") == 0);
    CHECK(ftruncate(file, 5) == 0 && fsync(file) == 0);

    void *volatile unmapped = (void *)16;
    CHECK_FAILS(write(file, unmapped, 1), EFAULT);
    CHECK_FAILS(pread(file, (void *)check_transfers, 1, 0), EFAULT);
    CHECK(close(file) == 0);
}

static void check_large_transfer(void)
{
    static char written[5 << 20];
    static char read_back[sizeof written + 100];
    for (size_t index = 0; index < sizeof written; index += 1001) {
        written[index] = (char)index;
    }

    int file = create("large");
    CHECK(write(file, written, sizeof written) == sizeof written);
    CHECK(pread(file, read_back + 3, sizeof written + 50, 0) == sizeof written);
    CHECK(memcmp(written, read_back + 3, sizeof written) == 0);
    CHECK(close(file) == 0 && unlink("large") == 0);
}

static void check_status(void)
{
    struct stat status;
    CHECK(link("text", "twin") == 0 && symlink("text", "link") == 0);
    CHECK(chmod("text", 0604) == 0 && stat("link", &status) == 0);
    CHECK(status.st_mode == (S_IFREG | 0604) && status.st_size == 5 && status.st_nlink == 2);
    CHECK(status.st_uid == getuid() && status.st_mtim.tv_sec > 1000000000);

    struct statx extended;
    CHECK(statx(AT_FDCWD, "text", 0, STATX_BASIC_STATS, &extended) == 0);
    CHECK(extended.stx_size == 5 && extended.stx_ino == status.st_ino);
    CHECK(lstat("link", &status) == 0 && S_ISLNK(status.st_mode));
    CHECK(truncate("twin", 2) == 0 && stat("text", &status) == 0 && status.st_size == 2);

    char target[8] = "";
    CHECK(readlink("link", target, 3) == 3 && strcmp(target, "tex") == 0);
    CHECK_FAILS(open("link", O_RDONLY | O_NOFOLLOW), ELOOP);
    CHECK_FAILS(open("text", O_RDONLY | O_DIRECTORY), ENOTDIR);
    CHECK_FAILS(access("missing", R_OK), ENOENT);
}

static void check_directories(void)
{
    CHECK(mkdir("folder", 0700) == 0 && rename("twin", "folder/moved") == 0);
    CHECK_FAILS(rmdir("folder"), ENOTEMPTY);

    DIR *folder = opendir("folder");
    if (!folder) {
        abort();
    }
    size_t letters = 0;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        letters += strlen(entry->d_name);
    }
    CHECK(letters == strlen("."
                            ".."
                            "moved"));
    int descriptor = dirfd(folder);
    CHECK(descriptor >= 0 && unlinkat(descriptor, "moved", 0) == 0);
    CHECK(closedir(folder) == 0 && rmdir("folder") == 0);
}

static void check_descriptors(void)
{
    int ends[2];
    char text[4] = "";
    CHECK(pipe2(ends, O_CLOEXEC | O_NONBLOCK) == 0 && fcntl(ends[0], F_GETFD) == FD_CLOEXEC);
    CHECK((fcntl(ends[1], F_GETFL) & (O_ACCMODE | O_NONBLOCK)) == (O_WRONLY | O_NONBLOCK));
    CHECK_FAILS(read(ends[0], text, 1), EAGAIN);

    CHECK(dup2(ends[1], 100) == 100 && fcntl(100, F_DUPFD, 100) == 101);
    CHECK(write(101, "hi", 2) == 2 && read(ends[0], text, 3) == 2 && strcmp(text, "hi") == 0);
    CHECK(close(100) == 0);
    CHECK_FAILS(close(100), EBADF);
    CHECK(!isatty(ends[0]) && errno == ENOTTY);

    FILE *output = fopen("/dev/stdout", "a");
    CHECK(output && fputs("through /dev/stdout\n", output) >= 0);
    CHECK(output && fclose(output) == 0);
}

int main(void)
{
    char folder[] = "/tmp/fusesim-files-XXXXXX";
    char current[PATH_MAX];
    CHECK(mkdtemp(folder) && chdir(folder) == 0);
    CHECK(getcwd(current, sizeof current) && strstr(current, folder));

    check_transfers();
    check_large_transfer();
    check_status();
    check_directories();
    check_descriptors();
    CHECK(unlink("text") == 0 && unlink("link") == 0 && chdir("..") == 0 && rmdir(folder) == 0);
    return 0;
}
