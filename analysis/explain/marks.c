#include "analysis/explain/marks.h"

#include "analysis/radix.h"

GArray *marks_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct mark));
}

void marks_add(GArray *marks, uint32_t group, int64_t date_ns, uint32_t id)
{
    struct mark mark = {date_ns, group, id};

    g_array_append_val(marks, mark);
}

static uint64_t group_of(const void *mark)
{
    return ((const struct mark *)mark)->group;
}

static uint64_t date_of(const void *mark)
{
    return radix_key_of_date(((const struct mark *)mark)->date_ns);
}

void marks_sort(GArray *marks)
{
    radix_sort_in_groups(marks, sizeof(struct mark), group_of, date_of);
}

const struct mark *marks_find(const GArray *sorted, uint32_t group,
                              int64_t date_ns)
{
    const struct mark *marks = (const struct mark *)sorted->data;
    guint low = 0, high = sorted->len;

    while (low < high) {
        guint middle = low + (high - low) / 2;

        if (marks[middle].group < group ||
            (marks[middle].group == group && marks[middle].date_ns <= date_ns))
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && marks[low - 1].group == group ? &marks[low - 1] : NULL;
}
