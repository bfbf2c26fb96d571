/* Profiles the launches of one kernel. Those that differ in nothing that steers
 * the kernel share a profile. */
#ifndef TRACES_PROFILE_SURVEY_H
#define TRACES_PROFILE_SURVEY_H

#include "traces/inputs.h"

struct survey_request {
    const struct trace *trace;
    struct inputs *inputs;
    uint32_t kernel;
    const GArray *calls;      /* that launch it */
    const GPtrArray *modules; /* from clang_compile */
    uint64_t effort_limit;    /* for one work-group */
};

/* Its arrays hold plain data, so that they can pass between processes. */
struct survey {
    struct trace *findings; /* profiles with no names, phases and streams */
    GArray *choices;        /* for each call: one of those, or TRACE_NONE */
    GArray *faults;         /* of struct machine_fault */
    GArray *access;         /* the letters of trace_kernel */
    GArray *borrowers; /* the calls that take the profile of an unlike one */
};

struct survey *survey_new(void);
void survey_free(struct survey *survey);

void survey_kernel(const struct survey_request *request, struct survey *survey);

#endif
