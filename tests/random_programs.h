/* Seeded random programs, and their order worked out by brute force, with none
 * of the checker's code. */
#ifndef TESTS_RANDOM_PROGRAMS_H
#define TESTS_RANDOM_PROGRAMS_H

#include "tests/support.h"

#define RANDOM_MAX_CALLS 512
#define RANDOM_MEMORIES 5 /* four buffers and the host, of 64 bytes each */

struct random_style {
    int steps;
    int threads;
    bool has_user_events;
};

/* Each command that does work has a line of its own. */
const struct trace *random_program(guint32 seed, struct random_style style);

struct oracle {
    const struct trace *trace;
    /* By call, the calls that are complete before it starts or returns. */
    uint64_t before[RANDOM_MAX_CALLS][RANDOM_MAX_CALLS / 64];
    uint64_t reads[RANDOM_MAX_CALLS][RANDOM_MEMORIES];
    uint64_t writes[RANDOM_MAX_CALLS][RANDOM_MEMORIES];
};

void oracle_init(struct oracle *oracle, const struct trace *trace);
bool oracle_is_before(const struct oracle *oracle, uint32_t one,
                      uint32_t other);
bool oracle_conflict(const struct oracle *oracle, uint32_t one, uint32_t other);
bool oracle_is_race(const struct oracle *oracle, uint32_t one, uint32_t other);
bool oracle_hangs(const struct oracle *oracle);

/* The part of the group `check` that uses them. */
void test_check_at_random(struct tally *tally);

#endif
