/* Finds LLVM bitcode among a linker's inputs. A file that cannot be read has none. */
#ifndef CC_ARCHIVE_H
#define CC_ARCHIVE_H

#include "jobs/command.h"

bool file_is_bitcode(const char *path);

/* Appends "PATH(MEMBER)", as lld spells it, for each member that is bitcode. False if none is. */
bool archive_list_bitcode(const char *path, struct command *members);

typedef bool bitcode_visitor(const char *name, const char *bytes, size_t size_bytes);

/* Visits a file of bitcode, or each such member of an archive, until a visit returns false. */
bool archive_visit_bitcode(const char *path, bitcode_visitor *visit);

/* Writes an archive of the other members. False, with a message, on failure. */
bool archive_copy_native(const char *path, const char *copy_path);

#endif
