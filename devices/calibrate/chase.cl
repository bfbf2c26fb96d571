/* Pointer chasing. Each of `a` lanes has a ring of `b` nodes, `c` words apart,
 * and each node holds the index of the next. */

/* One cycle through a power of two, less the nodes that do not exist. */
KERNEL(link_nodes)
{
    uint mask = UINT_MAX >> clz(b);

    for (uint node = ITEM; node < a * b; node += ITEMS) {
        uint next = node % b;

        do
            next = next_random(next) & mask;
        while (next >= b);
        data[node * c] = (node / b * b + next) * c;
    }
}

KERNEL(touch_nodes)
{
    uint sum = 0;

    for (uint node = ITEM; node < a * b; node += ITEMS)
        sum ^= data[node * c];
    KEEP(sum);
}

/* A new start each time, or a launch would find the last one's path cached. */
uint follow(global uint *data, uint trips, uint serial, uint b, uint c)
{
    uint at = (MEMBER * b + hash(serial * WARP + MEMBER) % b) * c;

    EACH_TRIP UNROLLED(i, ACCESSES) at = data[at];
    return at;
}

KERNEL(chase)
{
    if (MEMBER < a)
        KEEP(follow(data, trips, serial, b, c));
}

KERNEL_WITH(chase_beside_local, local uint *shared)
{
    shared[MEMBER] = MEMBER;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (MEMBER < a)
        KEEP(follow(data, trips, serial, b, c) + shared[zero]);
}
