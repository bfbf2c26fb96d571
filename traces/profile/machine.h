/* Runs single work-groups of a launch, LANES work-items at a time and in step,
 * as a GPU would. Every access is checked, so a kernel cannot harm it. */
#ifndef TRACES_PROFILE_MACHINE_H
#define TRACES_PROFILE_MACHINE_H

#include "traces/inputs.h"
#include "traces/profile/compute.h"

/* What a pointer points into. */
struct machine_object {
    enum code_space space;
    char *data; /* private memory has `bytes` for each work-item in turn */
    uint64_t bytes;
    uint32_t arg; /* or TRACE_NONE */
    GMappedFile *file;
    struct fence_word *words; /* NULL until a write needs checking */
};

struct wavefront {
    lanes *slots;      /* from code->shared_slots on */
    uint64_t *pending; /* by block: the lanes that are to run it */
    uint32_t earliest; /* no block before it has any */
    uint32_t first_item;
    uint64_t present; /* the lanes that have a work-item */
    struct {
        uint32_t block;
        uint64_t mask;
    } parked[LANES]; /* at the barrier that ends the block */
    unsigned parked_count;
    /* Lanes that twice fail to change a word with an atomic wait for a lock.
     * They step aside at the end of their loop, since a lane may hold it. */
    uint64_t contested_address;
    bool is_waiting, has_stepped_aside;
};

struct machine {
    const struct code *code;
    const struct inputs_arg *args;
    struct trace_shape shape; /* with a group size */
    uint64_t group_counts[3], group_id[3];
    uint32_t group_size, wavefront_count;
    struct machine_object *objects;
    lanes *slots;
    lanes *local_ids; /* three for each wavefront */
    struct wavefront *wavefronts;
    struct meter *meter;
    uint64_t effort; /* in lanes that ops ran for, and a little for each op */
    uint64_t effort_limit; /* a work-group that takes more counts as spinning */
    uint64_t memory_changes;
    /* Counted over all groups: the barriers passed, and the latest that had
     * each fence. */
    uint32_t epoch, fenced_epochs[2], last_barrier;
    unsigned checked_fences; /* those that some barrier lacks */
    GArray *faults;          /* of struct machine_fault, each once */
    bool is_split;           /* whether the group has parted at a barrier */
    bool has_stopped;
};

/* Plain data, so that it can pass between processes. */
struct machine_fault {
    enum work_fault kind;
    uint32_t line;
    char file[128], text[384];
};

/* It borrows `code` and `args`, and adds to `faults`. */
struct machine *machine_new(const struct code *code,
                            const struct trace_shape *shape,
                            const struct inputs_arg *args, GArray *faults,
                            GError **error);
void machine_free(struct machine *machine);
typedef struct machine Machine;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_free)

/* NULL if the group crashed or spun. Later groups see what it wrote. */
struct tally *machine_run(struct machine *machine, uint64_t group);

/* Notes why a kernel cannot be run at all. */
void machine_add_failure(GArray *faults, const char *reason);

/* The rest is for the machine's own files. */

static inline uint64_t *machine_slot(const struct machine *machine,
                                     const struct wavefront *wavefront,
                                     uint32_t slot)
{
    uint32_t shared = machine->code->shared_slots;

    return slot < shared ? machine->slots[slot]
                         : wavefront->slots[slot - shared];
}

void machine_report(struct machine *machine, enum work_fault kind,
                    uint32_t place, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* access.c */
void access_memory(struct machine *machine, struct wavefront *wavefront,
                   const struct code_op *op, uint64_t mask);

/* images.c */
void images_access(struct machine *machine, struct wavefront *wavefront,
                   const struct code_op *op, uint64_t mask);

/* barriers.c */
/* Lets the work-items at barriers go on. False if none is left. */
bool barriers_release(struct machine *machine);
void barriers_start_group(struct machine *machine);
/* Checks an access to local or global memory against the fences. */
void barriers_watch(struct machine *machine, struct machine_object *object,
                    const struct code_op *op, uint32_t item,
                    uint64_t offset_bytes);

#endif
