/* What the files of the bytecode reader share: a file's tables. They are in the parser's arena. */
#pragma once

#include "ops/syntax/bytecode/encoding.h"
#include "ops/syntax/reader.h"

/* The first version of the format that has each of these. */
enum {
    WITH_DIALECT_VERSIONS = 1,
    WITH_LAZY_REGIONS = 2,
    WITH_USE_LISTS = 3,
    WITH_OPTIONAL_LOCATIONS = 4,
    WITH_PROPERTIES = 5,
    WITH_SPARSE_SIZES = 6,
    LATEST_VERSION = 6,
};

/* The releases of MLIR whose properties are known. */
enum { OLDEST_RELEASE = 18, LATEST_RELEASE = 22 };

typedef enum SectionId {
    SECTION_STRINGS,
    SECTION_DIALECTS,
    SECTION_ENTRIES,
    SECTION_ENTRY_SIZES,
    SECTION_IR,
    SECTION_RESOURCES,
    SECTION_RESOURCE_SIZES,
    SECTION_DIALECT_VERSION,
    SECTION_PROPERTIES,
    SECTION_COUNT,
} SectionId;

typedef struct StoredDialect {
    String name;
    /* Never NULL. */
    const DialectEncoding *encoding;
} StoredDialect;

typedef struct OpName {
    String name;
    const StoredDialect *dialect;
    /* If the writer did not know the op, its properties are one attribute. */
    bool was_registered;
    /* These are made on demand. */
    const OpInfo *info;
    const struct PropertySlots *slots[LATEST_RELEASE - OLDEST_RELEASE + 1];
} OpName;

/* An attribute or a type. It is decoded when it is first used. */
typedef struct Entry {
    const uint8_t *start, *end;
    const StoredDialect *dialect;
    const void *decoded;
    /* Entries share their parts, so a few could stand for a huge tree. These bound it. */
    uint32_t weight;
    uint16_t depth;
    bool is_text, is_being_decoded;
} Entry;

typedef struct StoredProperties {
    String bytes;
    /* The op for which they were last decoded, and the result. */
    const OpName *name;
    const Attr *decoded;
} StoredProperties;

struct Bytecode {
    Module *module;
    Parser *parser;
    const uint8_t *start;
    uint64_t version;
    /* The release of MLIR that says it wrote the file, or the latest. */
    int release;
    LIST(String) strings;
    LIST(StoredDialect) dialects;
    LIST(OpName) op_names;
    LIST(Entry) attrs, types;
    LIST(StoredProperties) properties;
    /* The resources of dialects, which attributes name by their index. */
    LIST(Resource) handles;
    /* Some dialect stands for another, so the casts between their types are not needed. */
    bool is_translated;
    /* The entry that is being decoded, and the text that the parser is given. */
    Entry *current;
    Source spelling;
    Source *outline;
    Text outline_text;
    /* How many placeholders are still in use. */
    size_t placeholder_count;
};

/* Fills the tables, and gives the section that holds the ops. */
Stream read_tables(Bytecode *file, String bytes);
/* The next section, which must have this id. */
Stream stream_section(Stream *stream, SectionId id);
void read_resources(Stream sizes, Stream values);
const StoredDialect *stream_dialect(Stream *stream);

const Attr *attr_at(const Stream *stream, uint64_t index);
const Type *type_at(const Stream *stream, uint64_t index);
/* Fails unless the attribute is of the kind. */
const Attr *checked_attr(const Stream *stream, const Attr *attr, AttrKind kind);
/* For a valid file that holds something which only its own dialect can decode. */
_Noreturn void fail_undecodable(const Stream *stream, const StoredDialect *dialect,
                                const char *what);

/* A dictionary, unless the writer did not know the op. */
const Attr *properties_at(const Stream *stream, uint64_t index, OpName *name, size_t operand_count);

/* Sets the module's top op. */
void read_ops(Stream stream);

/* Its outline is a new source, without a listing. */
Module *decode_module(Context *context, const char *name, String bytes, Source **outline);
