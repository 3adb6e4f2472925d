/* Solves a user's lattice on the network, with a worklist. A link runs once, and again only when a
 * cell that it reads has risen. So the work is the code's size times the lattice's height. */
#include "interp/analysis/network.h"

/* A state may rise once for each of its bits, and this many times more. */
enum { SPARE_RISES = 4096 };
/* A link with more cells than this waits for all others, so that it sees many rises at once. */
enum { NARROW_LINK = 16 };
enum { LARGEST_STATE = 1 << 20 };

struct pleat_states {
    pleat_analysis *analysis;
    const Cell *first_cells;
    char *bytes;
    size_t stride;
    /* By op: the join of the states that decide where it goes next. */
    Table decisions;
};

/* A ring with room for every link. */
typedef struct Queue {
    uint32_t *links;
    size_t taken, added;
} Queue;

typedef struct Cells {
    const Cell *items;
    size_t count;
} Cells;

typedef struct Solving {
    const pleat_dataflow *dataflow;
    Context *context;
    Network network;
    pleat_states *states;
    /* The links that read cell c are readers[first_readers[c]] up to those of the next cell. */
    uint32_t *first_readers, *readers;
    uint32_t *rises;
    bool *is_queued;
    Queue narrow, wide;
} Solving;

static void *state_in(const pleat_states *states, Cell cell)
{
    return states->bytes + cell * states->stride;
}

static Cells link_side(const Solving *solving, const Link *link, bool is_read)
{
    const Cell *inputs = solving->network.cells.items + link->first;
    if (is_read != solving->dataflow->is_backward)
        return (Cells){inputs, link->input_count};
    return (Cells){inputs + link->input_count, link->output_count};
}

/* A counting sort. */
static void find_readers(Solving *solving)
{
    Network *network = &solving->network;
    uint32_t *ends = NEW_ARRAY(&network->arena, uint32_t, network->cell_count + 1);
    for (uint32_t i = 0; i < network->links.count; i++) {
        Cells read = link_side(solving, &network->links.items[i], true);
        for (size_t k = 0; k < read.count; k++)
            ends[read.items[k]]++;
        ends[network->links.items[i].control] += network->links.items[i].control != 0;
    }
    for (Cell cell = 0; cell < network->cell_count; cell++)
        ends[cell + 1] += ends[cell];
    solving->readers = NEW_ARRAY(&network->arena, uint32_t, ends[network->cell_count]);
    for (uint32_t i = network->links.count; i-- > 0;) {
        Cells read = link_side(solving, &network->links.items[i], true);
        for (size_t k = 0; k < read.count; k++)
            solving->readers[--ends[read.items[k]]] = i;
        if (network->links.items[i].control != 0)
            solving->readers[--ends[network->links.items[i].control]] = i;
    }
    solving->first_readers = ends;
}

static void enqueue(Solving *solving, uint32_t index)
{
    const Link *link = &solving->network.links.items[index];
    bool is_wide = link->input_count + link->output_count > NARROW_LINK;
    Queue *queue = is_wide ? &solving->wide : &solving->narrow;
    if (!solving->is_queued[index])
        queue->links[queue->added++ % solving->network.links.count] = index;
    solving->is_queued[index] = true;
}

/* NULL when none is left. */
static const Link *dequeue(Solving *solving)
{
    Queue *queue =
        solving->narrow.taken < solving->narrow.added ? &solving->narrow : &solving->wide;
    if (queue->taken == queue->added)
        return NULL;
    uint32_t index = queue->links[queue->taken++ % solving->network.links.count];
    solving->is_queued[index] = false;
    return &solving->network.links.items[index];
}

static void raise_cell(Solving *solving, Cell cell, const void *state)
{
    const pleat_dataflow *dataflow = solving->dataflow;
    void *own = state_in(solving->states, cell);
    if (own == state || !dataflow->join(own, state, dataflow->user))
        return;
    if (++solving->rises[cell] > SPARE_RISES + 8 * dataflow->state_size)
        fail(solving->context, STATUS_LIMIT, NOWHERE,
             "a state has changed %u times; `join` must widen", solving->rises[cell]);
    for (uint32_t i = solving->first_readers[cell]; i < solving->first_readers[cell + 1]; i++)
        enqueue(solving, solving->readers[i]);
}

static void *new_state(const Solving *solving)
{
    return SCRATCH(solving->context, char, solving->states->stride);
}

/* The user writes to fresh states, which are then joined in, so that no cell can fall. */
static void run_transfer(Solving *solving, const Link *link, Cells read, Cells written)
{
    const pleat_dataflow *dataflow = solving->dataflow;
    void **from = SCRATCH(solving->context, void *, read.count + written.count);
    void **to = from + read.count;
    for (size_t i = 0; i < read.count; i++)
        from[i] = state_in(solving->states, read.items[i]);
    for (size_t i = 0; i < written.count; i++)
        to[i] = new_state(solving);
    pleat_status status = dataflow->transfer(&(pleat_transfer){
        op_handle(link->op), dataflow->is_backward ? to : from, dataflow->is_backward ? from : to,
        link->input_count, link->output_count, dataflow->user,
        link->control ? state_in(solving->states, link->control) : new_state(solving)});
    if (status != PLEAT_OK)
        fail(solving->context, (Status)status, link->op->position,
             "the transfer function has failed on this '%s'", op_name(link->op));
    for (size_t i = 0; i < written.count; i++)
        raise_cell(solving, written.items[i], to[i]);
}

static void run_link(Solving *solving, const Link *link)
{
    stop_if_cancelled(solving->context);
    Cells read = link_side(solving, link, true);
    Cells written = link_side(solving, link, false);
    Temporaries mark = temporaries_mark(solving->context);
    if (link->op)
        run_transfer(solving, link, read, written);
    else
        raise_cell(solving, written.items[0], state_in(solving->states, read.items[0]));
    temporaries_drop(solving->context, mark);
}

static void seed(Solving *solving)
{
    const pleat_dataflow *dataflow = solving->dataflow;
    const Network *network = &solving->network;
    const PortList *ports = dataflow->is_backward ? &network->exits : &network->entrances;
    void *state = new_state(solving);
    for (uint32_t i = 0; dataflow->boundary && i < ports->count; i++) {
        memset(state, 0, dataflow->state_size);
        dataflow->boundary(value_handle(ports->items[i].value), state, dataflow->user);
        raise_cell(solving, ports->items[i].cell, state);
    }
    bool wants_decisions = dataflow->is_backward && dataflow->control;
    for (uint32_t i = 0; wants_decisions && i < network->decisions.count; i++) {
        memset(state, 0, dataflow->state_size);
        dataflow->control(op_handle(network->decisions.items[i].op), state, dataflow->user);
        raise_cell(solving, network->decisions.items[i].cell, state);
    }
}

static void set_up(Solving *solving)
{
    Network *network = &solving->network;
    pleat_analysis *analysis = network->analysis;
    size_t stride = (solving->dataflow->state_size + 7) & ~(size_t)7;
    network->follows_control =
        solving->dataflow->follows_control && !solving->dataflow->is_backward;
    network_build(network);
    find_readers(solving);
    solving->states = NEW(&analysis->arena, pleat_states);
    *solving->states =
        (pleat_states){analysis, network->first_cells,
                       NEW_ARRAY(&analysis->arena, char, stride * network->cell_count), stride};
    solving->rises = NEW_ARRAY(&network->arena, uint32_t, network->cell_count);
    solving->is_queued = NEW_ARRAY(&network->arena, bool, network->links.count);
    solving->narrow.links = NEW_ARRAY(&network->arena, uint32_t, network->links.count);
    solving->wide.links = NEW_ARRAY(&network->arena, uint32_t, network->links.count);
}

static void keep_decisions(const Solving *solving)
{
    pleat_states *states = solving->states;
    Arena *arena = &states->analysis->arena;
    for (uint32_t i = 0; i < solving->network.decisions.count; i++) {
        Decision decision = solving->network.decisions.items[i];
        const Op **key = COPY_ARRAY(arena, &decision.op, 1);
        TableEntry *entry = table_insert(arena, &states->decisions, KEY_AT(key));
        if (!entry->value)
            entry->value = NEW_ARRAY(arena, char, states->stride);
        solving->dataflow->join(entry->value, state_in(states, decision.cell),
                                solving->dataflow->user);
    }
}

static void solve(void *data)
{
    Solving *solving = data;
    const pleat_dataflow *dataflow = solving->dataflow;
    if (!dataflow->join || !dataflow->transfer || dataflow->state_size == 0 ||
        dataflow->state_size > LARGEST_STATE)
        fail(solving->context, STATUS_USAGE, NOWHERE,
             "a dataflow needs `join`, `transfer` and a state of 1 to %d bytes", LARGEST_STATE);
    set_up(solving);
    uint32_t count = solving->network.links.count;
    for (uint32_t i = 0; i < count; i++)
        enqueue(solving, dataflow->is_backward ? count - 1 - i : i);
    seed(solving);
    for (const Link *link; (link = dequeue(solving));)
        run_link(solving, link);
    if (!dataflow->is_backward)
        keep_decisions(solving);
}

pleat_status pleat_solve(pleat_analysis *analysis, const pleat_dataflow *dataflow,
                         pleat_states **states)
{
    *states = NULL;
    if (!analysis_is_current(analysis))
        return PLEAT_USAGE;
    Context *context = analysis->context;
    Solving solving = {dataflow, context, {analysis, .arena.context = context}};
    pleat_status status = api_attempt(analysis->owner, solve, &solving);
    arena_free(&solving.network.arena);
    *states = status == PLEAT_OK ? solving.states : NULL;
    return status;
}

const void *pleat_value_state(const pleat_states *states, const pleat_value *value)
{
    if (!analysis_has_value(states->analysis, value))
        return NULL;
    const Solved *solved = solved_around(states->analysis, value_block(value_of(value)));
    Cell first = states->first_cells[solved - states->analysis->solved];
    return state_in(states, first + value_of(value)->slot);
}

const void *pleat_op_decision(const pleat_states *states, const pleat_op *op)
{
    return analysis_has_op(states->analysis, op) ? table_find(&states->decisions, KEY_AT(&op))
                                                 : NULL;
}
