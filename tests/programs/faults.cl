/* Kernels that are wrong, and then some that only look it. A comment names the
 * kernel that the profiler should blame for its line. */
#include "meeting.cl"

#define KERNEL(name) kernel void name(global int *data, local int *tile, int n)
#define ID ((int)get_local_id(0))
#define ITEM ((int)get_global_id(0))
#define NEXT ((ID + 1) % (int)get_local_size(0))

KERNEL(early_return)
{
    if (ITEM >= n)
        return;
    tile[ID] = data[ITEM];
    barrier(CLK_LOCAL_MEM_FENCE); /* early_return */
    data[ITEM] = tile[0];
}

KERNEL(two_ways)
{
    tile[ID] = ITEM;
    if (ID < n)
        barrier(CLK_LOCAL_MEM_FENCE); /* two_ways */
    else
        barrier(CLK_LOCAL_MEM_FENCE);
    data[ITEM] = tile[NEXT];
}

KERNEL(uneven_loop)
{
    for (int i = ID; i < n; i += get_local_size(0)) {
        tile[ID] += data[i];
        barrier(CLK_LOCAL_MEM_FENCE); /* uneven_loop */
    }
}

int share(local int *tile, int value)
{
    tile[ID] = value;
    barrier(CLK_LOCAL_MEM_FENCE); /* in_function */
    return tile[NEXT];
}

KERNEL(in_function)
{
    if (ID % 2)
        data[ITEM] = share(tile, n);
}

KERNEL(in_header)
{
    if (ID < n)
        meet();
    data[ITEM] = 1;
}

KERNEL(shrinking_loop)
{
    for (int step = get_local_size(0) / 2; ID < step; step /= 2) {
        tile[ID] += data[ITEM + step];
        barrier(CLK_LOCAL_MEM_FENCE); /* shrinking_loop */
    }
    if (ID >= n)
        return;
    barrier(CLK_LOCAL_MEM_FENCE);
    data[ITEM] = tile[ID];
}

KERNEL(extra_barrier)
{
    if (ID >= n)
        barrier(CLK_LOCAL_MEM_FENCE); /* extra_barrier */
    data[ITEM] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
}

KERNEL(no_local_fence)
{
    tile[ID] = ITEM;
    barrier(CLK_GLOBAL_MEM_FENCE); /* no_local_fence */
    data[ITEM] = tile[NEXT];
}

KERNEL(no_global_fence)
{
    data[ITEM] = n;
    barrier(CLK_LOCAL_MEM_FENCE); /* no_global_fence */
    data[get_global_size(0) + ITEM] = data[ITEM - ID + NEXT];
}

KERNEL(unfenced_atomics)
{
    atomic_add(&data[get_group_id(0)], n);
    barrier(CLK_LOCAL_MEM_FENCE); /* unfenced_atomics */
    data[get_global_size(0) + ITEM] = data[get_group_id(0)];
}

KERNEL(overrun)
{
    data[ITEM] = tile[ID + n]; /* overrun */
}

KERNEL(null_pointer)
{
    *(n ? 0 : data + ITEM) = 1; /* null_pointer */
}

KERNEL(endless)
{
    while (((volatile global int *)data)[0] < n) /* endless */
        continue;
}

KERNEL(lengthy)
{
    for (int i = 0; i < n; i++) /* lengthy */
        data[ITEM] = data[ITEM] * data[ITEM] + i;
}

KERNEL(whole_groups_return)
{
    if (get_group_id(0) >= n)
        return;
    for (int i = 0; i < get_group_id(0) % 7; i++) {
        data[ITEM] += share(tile, i);
        meet();
    }
}

KERNEL(parts_and_meets)
{
    for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
        if (ID < step)
            tile[ID] += tile[ID + step];
        meet();
        if (ID < step)
            data[ITEM] += n;
    }
    if (ID > 0)
        return;
    data[ITEM] = tile[0];
}

KERNEL(own_data)
{
    global char *bytes = (global char *)data;

    bytes[ITEM] = n;
    tile[ID] = ITEM;
    barrier(CLK_LOCAL_MEM_FENCE);
    bytes[ITEM] += tile[NEXT];
}

KERNEL(fenced_later)
{
    data[ITEM] = n;
    barrier(CLK_LOCAL_MEM_FENCE);
    barrier(CLK_GLOBAL_MEM_FENCE);
    data[get_global_size(0) + ITEM] = data[ITEM - ID + NEXT];
}

KERNEL(fenced_apart)
{
    data[ITEM] = n;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_size(0) + ITEM] = data[ITEM - ID + NEXT];
}

KERNEL(waits_for_earlier_groups)
{
    while (ID == 0 && atomic_add(data, 0) < get_group_id(0))
        continue;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (ID == 0)
        atomic_inc(data);
}

KERNEL(takes_a_lock)
{
    while (atomic_cmpxchg(data, 0, 1) != 0)
        continue;
    data[1] += n;
    atomic_xchg(data, 0);
}
