/* The calls that move data through a descriptor. The host reads and writes guest pages in place. */
#include <dirent.h>
#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

#include "guest/linux/calls.h"
#include "support/write_signals.h"

enum {
    MAX_BUFFERS = 1024,
    BATCH_PAGES = 512,               /* More than a pipe holds, so a read from one is one batch. */
    MAX_TRANSFER_BYTES = 0x7ffff000, /* Linux's own limit. */
    AT_FILE_POSITION = -1,
};

/* The flags of getrandom. */
enum {
    RANDOM_NONBLOCK = 1,
    RANDOM_BLOCKING_POOL = 2,
    RANDOM_INSECURE = 4,
};

/* RV64's struct iovec. */
struct buffer {
    uint64_t address;
    uint64_t bytes;
};

/* What is left to do of a call. */
struct transfer {
    bool is_write;
    struct buffer *buffers;
    size_t count;
    int64_t offset;
};

struct batch {
    struct iovec pieces[BATCH_PAGES];
    int count;
    size_t bytes;
    bool met_bad_address;
};

/* False if the first buffer cannot be used up. */
static bool gather_buffer(struct guest *guest, struct transfer *transfer, size_t room,
                          struct batch *batch)
{
    struct buffer *buffer = transfer->buffers;
    while (buffer->bytes > 0 && batch->count < BATCH_PAGES && batch->bytes < room) {
        int needed = transfer->is_write ? MAY_READ : MAY_WRITE;
        uint8_t *host = memory_translate(&guest->hart.memory, buffer->address, needed);
        if (!host) {
            batch->met_bad_address = true;
            return false;
        }

        size_t bytes = bytes_in_page(buffer->address, min_u64(buffer->bytes, room - batch->bytes));
        batch->pieces[batch->count++] = (struct iovec){host, bytes};
        batch->bytes += bytes;
        buffer->address += bytes;
        buffer->bytes -= bytes;
    }
    return buffer->bytes == 0;
}

/* Takes up to `room` bytes from the front of a transfer. */
static void gather(struct guest *guest, struct transfer *transfer, size_t room, struct batch *batch)
{
    batch->count = 0;
    batch->bytes = 0;
    batch->met_bad_address = false;
    for (; transfer->count > 0; transfer->count--, transfer->buffers++) {
        if (!gather_buffer(guest, transfer, room, batch)) {
            return;
        }
    }
}

static int64_t read_batch(struct guest *guest, const struct descriptor *source,
                          const struct batch *batch, int64_t offset)
{
    if (source->is_random) {
        for (int index = 0; index < batch->count; index++) {
            process_random_bytes(guest, batch->pieces[index].iov_base,
                                 batch->pieces[index].iov_len);
        }
        return (int64_t)batch->bytes;
    }
    return host_result(offset == AT_FILE_POSITION
                           ? readv(source->host, batch->pieces, batch->count)
                           : preadv(source->host, batch->pieces, batch->count, offset));
}

/* The signal of a write that fails is passed from the host to the guest. */
static int64_t write_batch(struct guest *guest, const struct descriptor *sink,
                           const struct batch *batch, int64_t offset)
{
    sigset_t old_mask = write_signals_hold();
    int64_t result = host_result(offset == AT_FILE_POSITION
                                     ? writev(sink->host, batch->pieces, batch->count)
                                     : pwritev(sink->host, batch->pieces, batch->count, offset));

    int number = write_signals_release(&old_mask, result != (int64_t)batch->bytes);
    if (number != 0) {
        signal_send(&guest->signals, number);
    }
    return result;
}

/* A signal to the host is not the guest's to see: the transfer starts again, if the host agrees. */
static int64_t move_batch(struct guest *guest, const struct descriptor *descriptor, bool is_write,
                          const struct batch *batch, int64_t offset)
{
    const struct transfer_gate *gate = &guest->gate;
    int64_t moved = -EINTR;
    while (moved == -EINTR) {
        if (gate->allows && !gate->allows(gate->context, descriptor->host, is_write)) {
            process_stop(guest, GUEST_KILLED, SIGINT, "interrupted");
            break;
        }
        moved = (is_write ? write_batch : read_batch)(guest, descriptor, batch, offset);
    }
    return moved;
}

/* As in the kernel, an error is reported only if nothing was moved before it. */
static int64_t perform(struct guest *guest, const struct descriptor *descriptor,
                       struct transfer transfer)
{
    if (!descriptor) {
        return -EBADF;
    }

    int64_t total = 0;
    struct batch batch;
    do {
        gather(guest, &transfer, MAX_TRANSFER_BYTES - total, &batch);
        int64_t moved = batch.met_bad_address ? access_error(guest) : 0;
        if (batch.bytes > 0 || !batch.met_bad_address) {
            int64_t offset = transfer.offset + (transfer.offset == AT_FILE_POSITION ? 0 : total);
            moved = move_batch(guest, descriptor, transfer.is_write, &batch, offset);
        }
        if (moved < 0) {
            return total > 0 ? total : moved;
        }

        total += moved;
        if ((size_t)moved < batch.bytes) {
            break;
        }
    } while (transfer.count > 0 && total < MAX_TRANSFER_BYTES);
    return total;
}

static int64_t transfer_one(struct guest *guest, const uint64_t *argument, bool is_write,
                            int64_t offset)
{
    struct buffer buffer = {argument[1], argument[2]};
    return perform(guest, descriptor_find(&guest->descriptors, argument[0]),
                   (struct transfer){is_write, &buffer, 1, offset});
}

static int64_t transfer_many(struct guest *guest, const uint64_t *argument, bool is_write)
{
    struct buffer buffers[MAX_BUFFERS];
    size_t count = argument[2];
    int64_t error = count > MAX_BUFFERS
                        ? -EINVAL
                        : copy_in(guest, buffers, argument[1], count * sizeof *buffers);
    if (error) {
        return error;
    }
    return perform(guest, descriptor_find(&guest->descriptors, argument[0]),
                   (struct transfer){is_write, buffers, count, AT_FILE_POSITION});
}

LINUX_CALL(read)
{
    return transfer_one(guest, argument, false, AT_FILE_POSITION);
}

LINUX_CALL(write)
{
    return transfer_one(guest, argument, true, AT_FILE_POSITION);
}

LINUX_CALL(pread64)
{
    int64_t offset = (int64_t)argument[3];
    return offset < 0 ? -EINVAL : transfer_one(guest, argument, false, offset);
}

LINUX_CALL(pwrite64)
{
    int64_t offset = (int64_t)argument[3];
    return offset < 0 ? -EINVAL : transfer_one(guest, argument, true, offset);
}

LINUX_CALL(readv)
{
    return transfer_many(guest, argument, false);
}

LINUX_CALL(writev)
{
    return transfer_many(guest, argument, true);
}

LINUX_CALL(getrandom)
{
    uint32_t flags = argument[2];
    if (flags > (RANDOM_NONBLOCK | RANDOM_BLOCKING_POOL | RANDOM_INSECURE) ||
        (flags & RANDOM_BLOCKING_POOL && flags & RANDOM_INSECURE)) {
        return -EINVAL;
    }

    const struct descriptor generator = {.is_random = true};
    struct buffer buffer = {argument[0], argument[1]};
    return perform(guest, &generator, (struct transfer){false, &buffer, 1, AT_FILE_POSITION});
}

/* A directory entry has one layout on every architecture. */
LINUX_CALL(getdents64)
{
    uint64_t entries[PAGE_BYTES / sizeof(uint64_t)] = {0};
    int host = descriptor_host(&guest->descriptors, argument[0]);
    int64_t bytes =
        host_result(getdents64(host, entries, min_u64((uint32_t)argument[2], sizeof entries)));
    int64_t error = bytes < 0 ? bytes : copy_out(guest, argument[1], entries, bytes);
    return error ? error : bytes;
}

LINUX_CALL(lseek)
{
    int host = descriptor_host(&guest->descriptors, argument[0]);
    return host_result(lseek(host, (off_t)argument[1], (int)argument[2]));
}

LINUX_CALL(ftruncate)
{
    int host = descriptor_host(&guest->descriptors, argument[0]);
    return host_result(ftruncate(host, (off_t)argument[1]));
}

LINUX_CALL(fsync)
{
    return host_result(fsync(descriptor_host(&guest->descriptors, argument[0])));
}

LINUX_CALL(fdatasync)
{
    return host_result(fdatasync(descriptor_host(&guest->descriptors, argument[0])));
}
