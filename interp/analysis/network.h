/* The code that an analysis found reachable, as a network for a user's lattice to be solved on.
 *
 * A *cell* holds one state: there is one for each slot of each function, followed by one for each
 * of its results. A *link* says that some cells are computed from others. Nothing here depends on
 * the lattice, or on which way it flows. */
#pragma once

#include "interp/analysis/analysis.h"

typedef uint32_t Cell;

typedef struct Link {
    /* NULL if the one output is a copy of the one input. */
    const Op *op;
    /* An index into Network.cells, where the outputs follow the inputs. */
    uint32_t first;
    uint32_t input_count, output_count;
    /* What decides whether the op runs. Otherwise cell 0, which stays at the bottom. */
    Cell control;
} Link;

/* A value that comes from, or goes to, a caller that cannot be seen. */
typedef struct Port {
    Cell cell;
    const Value *value;
} Port;

typedef LIST(Port) PortList;

/* A cell that decides where an op goes next. */
typedef struct Decision {
    Cell cell;
    const Op *op;
} Decision;

typedef struct Network {
    pleat_analysis *analysis;
    Arena arena;
    /* Whether it has links from each decision to what that decides. */
    bool follows_control;
    /* By function, in the analysis's own arena. */
    Cell *first_cells;
    Cell cell_count;
    /* In the order of the code. */
    LIST(Link) links;
    LIST(Cell) cells;
    PortList entrances, exits;
    LIST(Decision) decisions;
} Network;

/* Fills a network that has only its first three fields. */
void network_build(Network *network);
