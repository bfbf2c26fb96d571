/* Chooses the work-groups to run. The first and the last show the extent of the
 * data and how a kernel treats its edges, but stand only for themselves. */
#include "traces/profile/sample.h"

#include "traces/profile/average.h"
#include "traces/profile/streams.h"

#include <math.h>

/* The group size of NVIDIA's and AMD's drivers, where a launch gives none. */
#define USUAL_GROUP_SIZE 256
#define LEAST_SAMPLES 4
#define USUAL_SAMPLES 128
#define MAX_SAMPLES 1024
#define LINE_EFFORT 500 /* a new line tends to miss every cache of the host */
#define WANTED_SPREAD 0.01
/* The part of the budget that groups which all look alike may take. */
#define EVEN_BUDGET_SHARE 0.1

struct sampler {
    const struct sample_job *job;
    struct machine *machine;
    GArray *samples;
    GHashTable *taken;
    uint64_t groups;
};

static void clear_sample(void *sample)
{
    g_free(((struct average_sample *)sample)->tally);
}

static uint64_t effort_of(const struct sampler *sampler)
{
    const struct machine *machine = sampler->machine;

    return machine->effort +
           LINE_EFFORT * streams_opened_lines(meter_streams(machine->meter));
}

static bool take(struct sampler *sampler, uint64_t group, bool is_edge)
{
    struct average_sample sample = {.group = group, .is_edge = is_edge};

    if (!g_hash_table_add(sampler->taken, GSIZE_TO_POINTER(group)))
        return true;
    sample.tally = machine_run(sampler->machine, group);
    g_array_append_val(sampler->samples, sample);
    return sample.tally != NULL;
}

/* Points that spread evenly in each dimension and in all together. The steps
 * are the fractions of the roots of primes, which share no period. */
static uint64_t choose_group(const struct sampler *sampler, unsigned number)
{
    static const double steps[] = {0.4142135623731, 0.7320508075689,
                                   0.6180339887499};
    const uint64_t *counts = sampler->machine->group_counts;
    uint64_t group = 0;

    for (int i = 2; i >= 0; i--) {
        double place = 0.5 + number * steps[i];
        uint64_t id = (uint64_t)((place - floor(place)) * (double)counts[i]);

        /* Aligned data puts an even group on a page with the next. */
        group = group * counts[i] + (number == 0 ? id & ~UINT64_C(1) : id);
    }
    return group;
}

static bool probe_neighbours(const struct sampler *sampler, uint64_t group)
{
    const uint64_t *counts = sampler->machine->group_counts;
    const uint64_t steps[] = {counts[0] > 1, counts[1] > 1 ? counts[0] : 0};

    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        struct tally *tally;

        if (steps[i] == 0 || group + steps[i] >= sampler->groups - 1 ||
            effort_of(sampler) > sampler->job->budget / 2)
            continue;
        streams_expect_neighbour(meter_streams(sampler->machine->meter));
        tally = machine_run(sampler->machine, group + steps[i]);
        g_free(tally);
        if (!tally)
            return false;
    }
    return true;
}

static bool has_enough(const struct sampler *sampler)
{
    guint count = sampler->samples->len;
    uint64_t effort = effort_of(sampler);

    if (count == sampler->groups || count == MAX_SAMPLES ||
        effort > sampler->job->budget)
        return true;
    return count >= LEAST_SAMPLES &&
           (count >= USUAL_SAMPLES ||
            (double)effort >
                EVEN_BUDGET_SHARE * (double)sampler->job->budget) &&
           average_spread(sampler->samples, sampler->groups) < WANTED_SPREAD;
}

static bool take_scattered(struct sampler *sampler)
{
    uint64_t middle = choose_group(sampler, 0);

    if (!take(sampler, 0, true) || !take(sampler, sampler->groups - 1, true) ||
        !take(sampler, middle, false) ||
        (sampler->groups > USUAL_SAMPLES && !probe_neighbours(sampler, middle)))
        return false;
    for (unsigned number = 1; !has_enough(sampler); number++)
        if (!take(sampler, choose_group(sampler, number), false))
            return false;
    return true;
}

/* For kernels in which a group waits for those before it. */
static bool take_in_order(struct sampler *sampler)
{
    for (uint64_t group = 0; group < 2 || !has_enough(sampler); group++)
        if (group < sampler->groups && !take(sampler, group, group == 0))
            return false;
    return true;
}

static bool sample(const struct sample_job *job, bool is_in_order,
                   struct trace *trace, GArray *faults, uint64_t *effort)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) samples =
        g_array_new(FALSE, FALSE, sizeof(struct average_sample));
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    struct trace_shape shape =
        trace_choose_group(*job->shape, USUAL_GROUP_SIZE);
    g_autoptr(Machine) machine =
        machine_new(job->code, &shape, job->args, faults, &error);
    struct sampler sampler = {job, machine, samples, taken, 0};
    bool is_done;

    if (!machine) {
        machine_add_failure(faults, error->message);
        return false;
    }
    g_array_set_clear_func(samples, clear_sample);
    machine->effort_limit = job->effort_limit;
    sampler.groups = machine->group_counts[0] * machine->group_counts[1] *
                     machine->group_counts[2];
    is_done = is_in_order ? take_in_order(&sampler) : take_scattered(&sampler);
    if (is_done)
        average_samples(machine, samples, sampler.groups, trace);
    *effort += effort_of(&sampler);
    return is_done;
}

bool sample_launch(const struct sample_job *job, struct trace *trace,
                   GArray *faults, uint64_t *effort)
{
    guint known = faults->len;

    *effort = 0;
    if (sample(job, false, trace, faults, effort))
        return true;
    if (faults->len == known || *effort > job->effort_limit ||
        g_array_index(faults, struct machine_fault, faults->len - 1).kind !=
            WORK_SPIN)
        return false;
    g_array_set_size(faults, known);
    return sample(job, true, trace, faults, effort);
}
