/* Code that several devices run, each on values of its own.
 *
 * A flow brackets such code with two steps, whose kernels call devices_enter and devices_leave.
 * Between them the devices take turns. One runs until it reaches a COLLECTIVE step, and waits there
 * until its whole group has arrived. The first device goes on alone after the second step. */
#pragma once

#include "ops/eval/eval.h"

typedef struct Devices {
    /* They are numbered from 0. */
    int64_t count, current;
    /* Of the current one: how many brackets it is inside, and what its collective is to give. */
    unsigned nesting;
    const Fact *received;
} Devices;

/* Devices that exchange values with one another. */
typedef struct DeviceGroup {
    Integers members;
    /* Nothing is sent to the first member, so it receives zeros. */
    bool lacks_source;
} DeviceGroup;

typedef LIST(DeviceGroup) DeviceGroups;

/* The `data` of a COLLECTIVE row. Each result comes from the operands that have its number. */
typedef struct Collective {
    /* In scratch memory. No device is in two, and one that is in none must not reach the step. */
    DeviceGroups (*groups)(const Eval *eval);
    /* Replaces the array that each member gives by the one that it receives. All that are given
     * have the same extents. */
    void (*exchange)(const Eval *eval, DeviceGroup group, Array **arrays, size_t result);
} Collective;

void devices_enter(const Eval *eval, int64_t count);
void devices_leave(Eval *eval);
/* The kernel of a COLLECTIVE row. */
void eval_collective(Eval *eval);

/* 0 outside such code. */
INLINE int64_t current_device(const Eval *eval)
{
    return eval->host->devices ? eval->host->devices->current : 0;
}
