#include "analysis/export/rows.h"

#include "analysis/radix.h"
#include "sim/heap.h"

static uint64_t start_of(const void *stretch)
{
    return radix_key_of_date(((const struct rows_stretch *)stretch)->start_ns);
}

static uint64_t lane_of(const void *stretch)
{
    return ((const struct rows_stretch *)stretch)->lane;
}

void rows_assign(GArray *stretches)
{
    struct heap busy = {0}, idle = {0};

    radix_sort_in_groups(stretches, sizeof(struct rows_stretch), lane_of,
                         start_of);
    for (guint i = 0; i < stretches->len; i++) {
        struct rows_stretch *stretch =
            &g_array_index(stretches, struct rows_stretch, i);

        if (i > 0 && stretch[-1].lane != stretch->lane)
            busy.count = idle.count = 0;
        while (busy.count > 0 &&
               busy.entries[0].date_ns <= (double)stretch->start_ns)
            heap_push(&idle, (struct heap_entry){0, heap_pop(&busy).index, 0});
        stretch->row =
            idle.count > 0 ? heap_pop(&idle).index : (uint32_t)busy.count;
        heap_push(&busy, (struct heap_entry){(double)stretch->end_ns,
                                             stretch->row, 0});
    }
    g_free(busy.entries);
    g_free(idle.entries);
}
