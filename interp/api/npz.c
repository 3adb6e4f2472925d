/* An .npz is a ZIP file of .npy files. Its directory is at its end. */
#include <zlib.h>

#include "interp/api/archive.h"

/* The signatures and sizes of the records. */
enum {
    END_SIGNATURE = 0x06054B50,
    END_SIZE = 22,
    LOCATOR_SIGNATURE = 0x07064B50,
    LOCATOR_SIZE = 20,
    ENTRY_SIGNATURE = 0x02014B50,
    ENTRY_SIZE = 46,
    LOCAL_SIZE = 30,
    WIDE_FIELDS_TAG = 1,
    /* No data inflates to more than so many times its size. */
    BEST_RATIO = 1032,
};

typedef struct Zip {
    Context *context;
    const NpyFile *file;
} Zip;

static void demand_sound(Zip zip, bool is_sound)
{
    if (!is_sound)
        fail(zip.context, STATUS_USAGE, zip.file->position, "%s is damaged or cut short",
             zip.file->name);
}

static String part(Zip zip, uint64_t at, uint64_t length)
{
    String bytes = zip.file->bytes;
    demand_sound(zip, at <= bytes.length && length <= bytes.length - at);
    return (String){bytes.bytes + at, length};
}

static uint64_t field(Zip zip, uint64_t at, size_t size)
{
    return word_load(part(zip, at, size).bytes, size);
}

bool is_npz(String bytes)
{
    return bytes.length >= 2 && memcmp(bytes.bytes, "PK", 2) == 0;
}

/* A large file has a second end record, with wider fields. */
static uint64_t find_directory(Zip zip)
{
    uint64_t end = zip.file->bytes.length - END_SIZE;
    while (field(zip, end, 4) != END_SIGNATURE)
        end--;
    bool is_wide = end >= LOCATOR_SIZE && field(zip, end - LOCATOR_SIZE, 4) == LOCATOR_SIGNATURE;
    return is_wide ? field(zip, field(zip, end - LOCATOR_SIZE + 8, 8) + 48, 8)
                   : field(zip, end + 16, 4);
}

/* A number that does not fit 32 bits is in an extra field, in the order of `numbers`. */
static void widen(Zip zip, uint64_t extra, uint64_t end, uint64_t *const numbers[3])
{
    while (extra < end && field(zip, extra, 2) != WIDE_FIELDS_TAG)
        extra += 4 + field(zip, extra + 2, 2);
    uint64_t at = extra + 4;
    for (size_t i = 0; i < 3 && extra < end; i++) {
        if (*numbers[i] == UINT32_MAX) {
            *numbers[i] = field(zip, at, 8);
            at += 8;
        }
    }
}

static String without_suffix(Context *context, String name)
{
    bool has_suffix = name.length >= 4 && memcmp(name.bytes + name.length - 4, ".npy", 4) == 0;
    return arena_string(&context->scratch,
                        (String){name.bytes, name.length - (has_suffix ? 4 : 0)});
}

/* Moves `entry` on to the next. */
static Member read_entry(Zip zip, uint64_t *entry)
{
    uint64_t at = *entry;
    uint64_t method = field(zip, at + 10, 2);
    demand_sound(zip, method == 0 || method == Z_DEFLATED);
    String name = part(zip, at + ENTRY_SIZE, field(zip, at + 28, 2));
    Member member = {without_suffix(zip.context, name), .size = field(zip, at + 24, 4),
                     .checksum = (uint32_t)field(zip, at + 16, 4), .is_deflated = method != 0};
    uint64_t stored = field(zip, at + 20, 4);
    uint64_t local = field(zip, at + 42, 4);
    uint64_t extra = at + ENTRY_SIZE + name.length;
    uint64_t extra_end = extra + field(zip, at + 30, 2);
    widen(zip, extra, extra_end, (uint64_t *const[]){&member.size, &stored, &local});
    part(zip, local, LOCAL_SIZE);
    member.bytes = part(
        zip, local + LOCAL_SIZE + field(zip, local + 26, 2) + field(zip, local + 28, 2), stored);
    demand_sound(zip, member.size / BEST_RATIO <= stored);
    *entry = extra_end + field(zip, at + 32, 2);
    return member;
}

Members npz_members(Context *context, const NpyFile *file)
{
    Zip zip = {context, file};
    Members members = {0};
    uint64_t at = find_directory(zip);
    while (field(zip, at, 4) == ENTRY_SIGNATURE) {
        Member member = read_entry(zip, &at);
        LIST_PUSH(&context->scratch, &members, member);
    }
    demand_sound(zip, is_npz(part(zip, at, 2)));
    return members;
}

static void *zlib_function(Zip zip, const char *name)
{
    void *function = library_symbol("libz.so.1", name);
    if (!function)
        fail(zip.context, STATUS_LIMIT, zip.file->position,
             "reading %s needs zlib, which `make deps` installs", zip.file->name);
    return function;
}

#define ZLIB(zip, name) ((__typeof__(name) *)zlib_function(zip, #name))

/* zlib counts in 32 bits, so it is fed in portions. */
static bool inflate_whole(Zip zip, String from, uint8_t *to, size_t size)
{
    z_stream stream = {.next_in = (uint8_t *)from.bytes};
    stream.next_out = to;
    int status = ZLIB(zip, inflateInit2_)(&stream, -MAX_WBITS, ZLIB_VERSION, sizeof stream);
    while (status == Z_OK) {
        stream.avail_in = (unsigned)smaller((int64_t)(from.length - stream.total_in), INT32_MAX);
        stream.avail_out = (unsigned)smaller((int64_t)(size - stream.total_out), INT32_MAX);
        status = ZLIB(zip, inflate)(&stream, Z_NO_FLUSH);
    }
    ZLIB(zip, inflateEnd)(&stream);
    return status == Z_STREAM_END && stream.total_out == size;
}

Array *npz_read(Context *context, const NpyFile *file, const Member *member, const Type *element)
{
    Zip zip = {context, file};
    NpyFile inner = {file->name, file->position, member->bytes};
    uint8_t *inflated = member->is_deflated ? block_allocate_dirty(context, member->size) : NULL;
    if (inflated) {
        demand_sound(zip, inflate_whole(zip, member->bytes, inflated, member->size));
        inner.bytes = (String){(const char *)inflated, member->size};
    }
    demand_sound(zip, ZLIB(zip, crc32_z)(0, (const uint8_t *)inner.bytes.bytes,
                                         inner.bytes.length) == member->checksum);
    Array *array = npy_read(context, &inner, element);
    block_free(context, inflated);
    return array;
}
