#include "traces/profile/streams.h"

#include "traces/profile/reuse.h"
#include "traces/profile/shadow.h"
#include "traces/profile/slices.h"

#include <math.h>

#define SECTORS (WORK_LINE_BYTES / WORK_SECTOR_BYTES)
/* Groups are in step if they open a line after as many others, give or take. */
#define STEP_LINES 48
#define STEP_DIVISOR 8
#define IN_STEP_SHARE 0.8
/* A store follows another "just" if sooner than a loop could come round. */
#define REWRITE_CYCLES 32
#define LEAST_LONE_SHARE 0.1 /* with fewer, chance says too little */

/* Of a request. */
struct moment {
    uint64_t now;
    unsigned line_count;
};

/* A line of a stream. */
struct place {
    uint32_t stream;
    uint64_t number;
    struct shadow_page **page;
};

struct range {
    uint64_t lowest, end; /* in lines */
};

struct stream {
    struct shadow shadow;
    struct slices slices;
    struct range extent, window;
    uint32_t opened;         /* lines, by this group */
    double met, met_in_step; /* lines that an earlier group opened too */
    double touched_sectors, seen_sectors, lone_sectors;
    double neighbours_pages, shared_pages; /* the second is a share */
    double reused_sectors[REUSE_BINS];
};

struct streams {
    const struct machine *machine;
    struct stream *all;
    guint count;
    struct shadow_pool pool;
    struct trace_stream *sums;
    uint32_t group, anchor, sampled; /* the anchor is no neighbour */
    bool is_neighbour;
    uint64_t opened_lines;
    struct reuse_clock clock;
};

struct streams *streams_new(const struct machine *machine)
{
    struct streams *streams = g_new0(struct streams, 1);

    streams->machine = machine;
    streams->count = machine->code->objects->len * WORK_DIRECTIONS;
    streams->all = g_new0(struct stream, streams->count);
    return streams;
}

void streams_free(struct streams *streams)
{
    for (guint i = 0; i < streams->count; i++) {
        g_free(streams->all[i].shadow.tables);
        g_free(streams->all[i].slices.turns);
    }
    shadow_pool_clear(&streams->pool);
    g_free(streams->all);
    g_free(streams);
}

void streams_expect_neighbour(struct streams *streams)
{
    streams->is_neighbour = true;
}

void streams_start_group(struct streams *streams, struct trace_stream *sums)
{
    streams->sums = sums;
    streams->group++;
    streams->clock = (struct reuse_clock){0};
    if (!streams->is_neighbour) {
        streams->anchor = streams->group;
        streams->sampled++;
    }
}

static void widen(struct range *range, uint64_t line)
{
    range->lowest = range->end ? MIN(range->lowest, line) : line;
    range->end = MAX(range->end, line + 1);
}

/* x86-64 need not have the instruction, so __builtin_popcount is a call. */
static unsigned count_sectors(unsigned sectors)
{
    static const uint8_t counts[1 << SECTORS] = {0, 1, 1, 2, 1, 2, 2, 3,
                                                 1, 2, 2, 3, 2, 3, 3, 4};

    return counts[sectors];
}

static unsigned sectors_of(const uint32_t bytes[SECTORS])
{
    unsigned sectors = 0;

    for (unsigned i = 0; i < SECTORS; i++)
        sectors |= (unsigned)(bytes[i] != 0) << i;
    return sectors;
}

static unsigned count_blocks(unsigned sectors)
{
    return count_sectors((sectors | sectors >> 1) & 5);
}

static struct shadow_line *line_at(struct place place)
{
    return &(*place.page)->lines[place.number % SHADOW_LINES];
}

static void note_first_touch(const struct streams *streams, struct place place,
                             unsigned had, unsigned fresh)
{
    struct stream *stream = &streams->all[place.stream];
    double *sums = streams->sums[place.stream].figures;
    struct shadow_line *line = line_at(place);
    uint32_t *page = &(*place.page)->group;

    sums[WORK_OWN_SECTORS] += count_sectors(fresh);
    sums[WORK_OWN_BLOCKS] += count_blocks(had | fresh) - count_blocks(had);
    sums[WORK_OWN_PAGES] += *page != streams->group;
    stream->neighbours_pages +=
        *page >= streams->anchor && *page != streams->group;
    *page = streams->group;
    widen(&stream->window, place.number);
    widen(&stream->extent, place.number);
    if (streams->is_neighbour)
        return;
    stream->touched_sectors += count_sectors(fresh);
    stream->seen_sectors += count_sectors(fresh & ~line->seen);
    stream->lone_sectors += count_sectors(fresh & ~line->seen);
    stream->lone_sectors -= count_sectors(fresh & line->seen & ~line->shared);
    line->shared |= (uint8_t)(fresh & line->seen);
    line->seen |= (uint8_t)fresh;
}

static void note_write(double *sums, struct shadow_line *line,
                       const struct request_line *asked, struct moment moment)
{
    bool is_recent = moment.now - line->arrival <= REWRITE_CYCLES;
    unsigned rewrites = 0;

    for (unsigned i = 0; i < SECTORS; i++) {
        bool is_part = asked->bytes[i] && asked->bytes[i] != UINT32_MAX;

        sums[WORK_SENT_PARTS] += is_part;
        rewrites += is_part && is_recent && line->bytes[i];
        sums[WORK_OWN_BYTES] +=
            __builtin_popcount(asked->bytes[i] & ~line->bytes[i]);
    }
    sums[WORK_REWRITES] += rewrites;
    sums[WORK_REWRITE_BREADTH] += rewrites * moment.line_count;
    sums[WORK_REWRITE_LINES] +=
        rewrites == count_sectors(sectors_of(asked->bytes));
    line->arrival = moment.now;
}

static struct place find_place(struct streams *streams, uint64_t line,
                               enum work_direction direction)
{
    uint64_t object = line * WORK_LINE_BYTES >> CODE_OBJECT_SHIFT;
    uint64_t number = line - CODE_POINTER(object) / WORK_LINE_BYTES;
    uint32_t index = (uint32_t)object * WORK_DIRECTIONS + direction;
    struct stream *stream = &streams->all[index];

    if (!stream->shadow.tables) {
        uint64_t bytes = streams->machine->objects[object].bytes;

        if (object == CODE_PRIVATE_OBJECT)
            bytes *= streams->machine->wavefront_count * LANES;
        stream->shadow = shadow_new(bytes);
        if (direction == WORK_ATOMICS)
            stream->slices = slices_for(bytes);
    }
    return (struct place){index, number,
                          shadow_entry(stream->shadow, &streams->pool, number)};
}

static struct shadow_line *open_line(const struct streams *streams,
                                     struct place place)
{
    struct stream *stream = &streams->all[place.stream];
    struct shadow_line *line = line_at(place);

    if (line->group == streams->group)
        return line;
    stream->opened++;
    stream->met += line->group != 0;
    stream->met_in_step +=
        line->group != 0 && labs((long)line->rank - stream->opened) <=
                                MAX(STEP_LINES, stream->opened / STEP_DIVISOR);
    *line = (struct shadow_line){.group = streams->group,
                                 .rank = stream->opened,
                                 .seen = line->seen,
                                 .shared = line->shared};
    return line;
}

/* A unit's cache keeps what is written. Returns the sectors of a read that it
 * finds there for that reason. */
static unsigned find_written(const struct streams *streams, struct place place,
                             const struct request_line *asked)
{
    const struct shadow_line *written = shadow_find(
        streams->all[place.stream - WORK_READS + WORK_WRITES].shadow,
        place.number);
    struct shadow_line *line = line_at(place);
    unsigned sectors = 0;

    if (!written || written->group != streams->group)
        return 0;
    for (unsigned i = 0; i < SECTORS; i++)
        sectors |= (unsigned)!(asked->bytes[i] & ~written->bytes[i]) << i;
    line->time = MAX(line->time, written->time);
    return sectors;
}

static void touch_line(struct streams *streams,
                       const struct request_line *asked, struct place place,
                       struct moment moment, unsigned turns,
                       struct streams_outcome *outcome)
{
    uint64_t now = moment.now;
    uint64_t page = asked->number * WORK_LINE_BYTES / WORK_PAGE_BYTES;
    uint32_t index = place.stream;
    struct stream *stream = &streams->all[index];
    enum work_direction direction = index % WORK_DIRECTIONS;
    struct shadow_line *line = open_line(streams, place);
    double *sums = streams->sums[index].figures;
    unsigned had = sectors_of(line->bytes), sent = sectors_of(asked->bytes);

    if (sent & ~had) {
        streams->opened_lines += had == 0;
        note_first_touch(streams, place, had, sent & ~had);
    }
    if (direction == WORK_READS) {
        unsigned written = sent & ~had & find_written(streams, place, asked);

        sums[WORK_WRITTEN_FIRST] += count_sectors(written);
        if (sent & ~had & ~written)
            line->arrival = now + code_latency(WORK_FETCH);
        reuse_note(&streams->clock, &line->time,
                   count_sectors((sent & had) | written),
                   stream->reused_sectors);
        sent &= ~had;
    } else if (direction == WORK_WRITES) {
        note_write(sums, line, asked, moment);
        reuse_note(&streams->clock, &line->time, 0, stream->reused_sectors);
    } else {
        if (!streams->is_neighbour)
            slices_add(&stream->slices, place.number * WORK_LINE_BYTES,
                       count_sectors(sent) + turns);
        line->arrival = now + code_latency(WORK_FETCH);
    }
    for (unsigned i = 0; i < SECTORS; i++)
        line->bytes[i] |= asked->bytes[i];
    sums[WORK_SENT_LINES] += sent != 0;
    sums[WORK_SENT_SECTORS] += count_sectors(sent) + turns;
    outcome->stream = index;
    if (line->arrival > now && page != outcome->last_late_page) {
        outcome->late_pages++;
        outcome->last_late_page = page;
    }
    outcome->arrival = MAX(outcome->arrival, line->arrival);
}

struct streams_outcome streams_touch(struct streams *streams,
                                     const struct request *request,
                                     const struct request_line *lines,
                                     unsigned line_count, uint64_t now)
{
    enum work_direction direction =
        banks_is_coherent(request->op)    ? WORK_ATOMICS
        : code_writes_memory(request->op) ? WORK_WRITES
                                          : WORK_READS;
    struct streams_outcome outcome = {0};
    struct place places[LANES];

    /* Scattered lines miss the host's caches, which can await many at once. */
    for (unsigned i = 0; i < line_count; i++)
        places[i] = find_place(streams, lines[i].number, direction);
    for (unsigned i = 0; i < line_count; i++)
        shadow_fetch(places[i].page, &streams->pool);
    for (unsigned i = 0; i < line_count; i++)
        touch_line(
            streams, &lines[i], places[i], (struct moment){now, line_count},
            direction == WORK_ATOMICS ? banks_turns(request, lines[i].number)
                                      : 0,
            &outcome);
    return outcome;
}

void streams_note_swaps(struct streams *streams, uint64_t address,
                        uint64_t mask, uint64_t won)
{
    double *sums = streams
                       ->sums[(address >> CODE_OBJECT_SHIFT) * WORK_DIRECTIONS +
                              WORK_ATOMICS]
                       .figures;

    sums[WORK_SWAPS] += __builtin_popcountll(mask);
    sums[WORK_WON_SWAPS] += (double)won;
}

void streams_end_group(struct streams *streams)
{
    for (guint i = 0; i < streams->count; i++) {
        struct stream *stream = &streams->all[i];
        struct trace_stream *sums = &streams->sums[i];

        reuse_add(&streams->clock, stream->reused_sectors, sums->reuse);
        sums->figures[WORK_WINDOW_BYTES] =
            (double)(stream->window.end - stream->window.lowest) *
            WORK_LINE_BYTES;
        if (streams->is_neighbour && stream->neighbours_pages > 0)
            stream->shared_pages =
                MAX(stream->shared_pages,
                    stream->neighbours_pages / sums->figures[WORK_OWN_PAGES]);
        slices_end_group(&stream->slices);
        stream->opened = 0;
        stream->neighbours_pages = 0;
        stream->window = (struct range){0};
        memset(stream->reused_sectors, 0, sizeof stream->reused_sectors);
    }
    streams->is_neighbour = false;
}

uint64_t streams_opened_lines(const struct streams *streams)
{
    return streams->opened_lines;
}

uint64_t streams_extent_bytes(const struct streams *streams, uint32_t stream)
{
    const struct range *extent = &streams->all[stream].extent;

    return (extent->end - extent->lowest) * WORK_LINE_BYTES;
}

/* By how much fewer sectors have only one sampled group than would, were they
 * picked at random. */
static double popular_share(const struct streams *streams, uint32_t index,
                            double own_sectors)
{
    const struct stream *stream = &streams->all[index];
    double pool =
        (double)streams_extent_bytes(streams, index) / WORK_SECTOR_BYTES;
    double lone = pow(1 - fmin(1, own_sectors / pool), streams->sampled - 1.0);

    return lone < LEAST_LONE_SHARE
               ? 0
               : fmax(0, 1 - stream->lone_sectors /
                                 (lone * stream->touched_sectors));
}

void streams_complete(const struct streams *streams, uint32_t index,
                      uint64_t groups, struct trace_stream *average)
{
    const struct stream *stream = &streams->all[index];
    double *figures = average->figures, sampled = streams->sampled;
    /* One more group adds about as much as only one sample had (Good,
     * Biometrika 40, 1953). That gives the exponent of a power law. */
    double sectors = stream->seen_sectors *
                     pow((double)groups / sampled,
                         stream->lone_sectors / fmax(1, stream->seen_sectors));

    sectors = fmin(sectors, figures[WORK_OWN_SECTORS] * (double)groups);
    figures[WORK_FOOTPRINT_BYTES] =
        fmin(sectors * WORK_SECTOR_BYTES,
             (double)streams_extent_bytes(streams, index));
    figures[WORK_LONE_PAGES] =
        fmax(figures[WORK_OWN_PAGES] * (1 - stream->shared_pages),
             figures[WORK_OWN_SECTORS] * WORK_SECTOR_BYTES / WORK_PAGE_BYTES);
    average->is_in_step = stream->met_in_step > IN_STEP_SHARE * stream->met;
    if (!average->is_in_step)
        figures[WORK_POPULAR] =
            popular_share(streams, index, figures[WORK_OWN_SECTORS]);
    figures[WORK_HOTTEST] = slices_hottest(&stream->slices, streams->sampled);
}
