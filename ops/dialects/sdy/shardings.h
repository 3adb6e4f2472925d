/* Meshes and shardings, which the reader keeps as text, decoded for a manual computation. */
#pragma once

#include "ops/common/prelude.h"

/* Devices are laid out over a mesh's axes in row-major order. */
typedef struct MeshAxis {
    String name;
    int64_t size, stride;
} MeshAxis;

typedef LIST(MeshAxis) MeshAxes;

typedef struct Mesh {
    MeshAxes axes;
    int64_t device_count;
    /* The device at each place of the layout, and the place of each device. */
    int64_t *devices, *places;
} Mesh;

/* A manual axis of the mesh, and the axis of a tensor that is divided along it. */
typedef struct Split {
    MeshAxis along;
    size_t axis;
} Split;

typedef struct Sharding {
    const Mesh *mesh;
    size_t rank;
    /* The major ones first. Axes that are not manual divide nothing that the body can see. */
    LIST(Split) splits;
    /* The other manual axes of several devices, along which the tensor is the same. */
    MeshAxes replicated;
    /* Its devices hold the terms of a sum, along some manual axis. */
    bool is_unreduced;
} Sharding;

typedef LIST(Sharding) ShardingList;

/* Decodes the op's "in_shardings" or "out_shardings", and fails if they are invalid. */
ShardingList read_shardings(Context *context, Arena *arena, const Op *op, const char *name);

/* Into how many parts an axis of the tensor is divided. */
int64_t part_count(const Sharding *sharding, size_t axis);
/* A device's index along an axis of the mesh. */
int64_t mesh_coordinate(const Mesh *mesh, MeshAxis axis, int64_t device);
/* A view of the part that a device has. */
Array *device_part(Context *context, const Sharding *sharding, const Array *whole, int64_t device);
