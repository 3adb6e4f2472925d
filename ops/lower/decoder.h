/* The state that the files of the decoder share. */
#pragma once

#include "ops/lower/flow.h"

struct Flow {
    Context *context;
    Module *module;
    Purpose purpose;
    /* The op whose flow is being spelled out. */
    const Op *op;
    bool is_detached;
    /* An alloca may outlive the innermost scope: see allocas.c. */
    bool keeps_allocas;

    /* Nodes in the order in which they were made. Until the end, edges name these. */
    LIST(Node) targets;
    /* Targets in the order in which they were placed. The last is being filled. */
    LIST(Target) placed;
    LIST(Step) steps;
    LIST(Slot) operands;
    LIST(Slot) parameters;
    /* By slot: its type and, as far as the list goes, whether it is a positive constant. */
    TypeList types;
    LIST(bool) is_positive;
};

/* Ends the current node. The pointer lasts until the next target is made. */
Node *flow_end_node(Flow *flow, ExitKind exit);
Edge flow_edge(Flow *flow, Target target, Slots arguments);
/* For a STEP_CONSTANT that has its result. */
void flow_give_constant(Flow *flow, Step *step, Fact number);
/* After the step of an op, in a scope that keeps its allocas. */
void flow_keep_if_alloca(Flow *flow, const Op *op);
/* Completes nodes that are in their final order, and whose loop_end follows their last latch. */
void find_structure(Context *context, Node *nodes, uint32_t count);
