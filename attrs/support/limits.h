/* Every limit on input. docs/limits.md states them for users. */
#pragma once

enum {
    /* Regions, types, attributes and expressions; also the bound on all recursion in C. */
    MAX_NESTING = 2000,
    /* One bit of a word for each axis. */
    MAX_RANK = 64,
    MAX_INTEGER_WIDTH = (1 << 24) - 1,
    /* How many nodes one attribute, or bytes one type, may have once its aliases are expanded. */
    MAX_EXPANSION = 1 << 24,
    MAX_CALL_DEPTH = 1000000,
    /* The nesting of kernels that run a region. Each takes a large frame on the C stack. */
    MAX_KERNEL_DEPTH = 128,
    /* The nesting of parallel loops, through calls too. */
    MAX_FORK_DEPTH = 256,
    /* The threads of one block of a launch. */
    MAX_BLOCK_THREADS = 4096,
    /* The devices of a manual computation. */
    MAX_DEVICES = 1 << 16,

    /* Folding makes a constant of this many bytes freely. For larger ones see Module.growth. */
    SMALL_CONSTANT = 64 << 10,
    /* An intermediate value of a fold may be this many times the size of the op's operands. */
    INTERMEDIATE_GROWTH = 4,
};

#define DEFAULT_MEMORY_LIMIT (16ULL << 30)
