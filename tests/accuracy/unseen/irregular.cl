/* Kernels with scattered accesses, atomics or uneven work. */

kernel void join_buckets(global const uint *probes, global const uint *keys,
                         global const int *starts, global const float *values,
                         global float *out)
{
    uint key = probes[get_global_id(0)], bucket = key * 2654435761u >> 11;
    float sum = 0;

    for (int i = starts[bucket]; i < starts[bucket + 1]; i++)
        if (keys[i] % 8 == key % 8)
            sum += values[i];
    out[get_global_id(0)] = sum;
}

void add_float(volatile global float *sum, float v)
{
    volatile global int *bits = (volatile global int *)sum;
    int seen = *bits, expected;

    do {
        expected = seen;
        seen = atomic_cmpxchg(bits, expected, as_int(as_float(expected) + v));
    } while (seen != expected);
}

kernel void coordinate_product(global const int *rows,
                               global const int *columns,
                               global const float *values,
                               global const float *x, global float *y)
{
    int i = get_global_id(0);

    add_float(y + rows[i] / 4, values[i] * x[columns[i]]);
}

kernel void first_free_colour(global const int *starts, global const int *edges,
                              global const uchar *colours, global uchar *out)
{
    int v = get_global_id(0);
    uint used = 0;

    for (int e = starts[v]; e < starts[v + 1]; e++)
        if (edges[e] < v)
            used |= 1u << colours[edges[e]];
    out[v] = 31 - clz(~used & (used + 1));
}

/* One round of Wyllie's list ranking. */
kernel void pointer_jump(global const int *next, global const int *ranks,
                         global int *new_next, global int *new_ranks)
{
    int i = get_global_id(0), j = next[i];

    new_ranks[i] = ranks[i] + ranks[j];
    new_next[i] = next[j];
}

kernel void face_normals(global const int *corners,
                         global const float4 *vertices, global float4 *out)
{
    int3 c = vload3(get_global_id(0), corners) / 6;
    float4 a = vertices[c.x];

    out[get_global_id(0)] =
        normalize(cross(vertices[c.y] - a, vertices[c.z] - a));
}

kernel void splat_discs(global const float2 *centres, global const float *radii,
                        global const uint *depths, global uint *buffer,
                        int width)
{
    float2 c = centres[get_global_id(0)] + 16;
    float r = radii[get_global_id(0)];
    uint depth = depths[get_global_id(0)];

    for (int y = c.y - r; y <= c.y + r; y++)
        for (int x = c.x - r; x <= c.x + r; x++)
            if ((x - c.x) * (x - c.x) + (y - c.y) * (y - c.y) < r * r)
                atomic_max(&buffer[y * width + x], depth);
}

kernel void trilinear_probe(global const float4 *points,
                            global const float *volume, global float *out,
                            int side)
{
    float3 p = fmin(points[get_global_id(0)].xyz, side - 1.001f),
           f = p - floor(p);
    int3 c = convert_int3(p);
    global const float *v = volume + (c.z * side + c.y) * side + c.x;
    float2 near = mix(vload2(0, v), vload2(0, v + side), f.y);
    float2 far =
        mix(vload2(0, v + side * side), vload2(0, v + side * side + side), f.y);
    float2 both = mix(near, far, f.z);

    out[get_global_id(0)] = mix(both.x, both.y, f.x);
}

/* Photons scatter along a line until they are absorbed or escape. */
kernel void photon_depths(global const uint *seeds, global uint *tally,
                          float albedo)
{
    uint s = seeds[get_global_id(0)] | 1;
    float depth = 0, direction = 1;

    do {
        s ^= s << 13;
        s ^= s >> 17;
        s ^= s << 5;
        depth -= direction * log(((s >> 16) + 1) / 65536.0f);
        direction = (s & 255) / 127.5f - 1;
    } while (depth > 0 && (s >> 8 & 255) < 256 * albedo);
    if (depth > 0)
        atomic_inc(&tally[min((int)(16 * depth), 255)]);
}

kernel void partition_keys(global const uint *keys, global int *filled,
                           global uint *buckets, int capacity)
{
    uint key = keys[get_global_id(0)], bucket = key >> 20;
    int place = atomic_inc(&filled[bucket]);

    if (place < capacity)
        buckets[bucket * capacity + place] = key;
}

kernel void block_sparse_product(global const int *starts,
                                 global const int *columns,
                                 global const float4 *blocks,
                                 global const float4 *x, global float *y)
{
    int row = get_global_id(0) / 4, lane = get_global_id(0) % 4;
    float sum = 0;

    for (int b = starts[row]; b < starts[row + 1]; b++)
        sum += dot(blocks[4 * b + lane], x[columns[b]]);
    y[get_global_id(0)] = sum;
}

kernel void find_patterns(global const uchar *text, constant uchar *patterns,
                          global int *counts, int count, int length)
{
    global const uchar *at = text + get_global_id(0);

    for (int p = 0; p < count; p++) {
        int i = 0;

        while (i < length && at[i] == patterns[p * length + i])
            i++;
        if (i == length)
            atomic_inc(&counts[p]);
    }
}

/* Positions are relative to their cell, and the grid wraps around. */
kernel void cell_neighbours(global const float4 *particles,
                            global const int *starts, global int *out, int side,
                            float range)
{
    int cell = get_global_id(0) / 2, found = 0;
    float3 p = particles[get_global_id(0)].xyz;

    for (int k = 0; k < 27; k++) {
        int3 step = (int3)(k % 3, k / 3 % 3, k / 9) - 1;
        int3 c = ((int3)(cell, cell / side, cell / (side * side)) + step) &
                 (side - 1);
        int other = (c.z * side + c.y) * side + c.x;

        for (int j = starts[other]; j < starts[other + 1]; j++) {
            float3 d = particles[j].xyz + convert_float3(step) - p;

            found += dot(d, d) < range * range;
        }
    }
    out[get_global_id(0)] = found;
}

/* Sums interpolated cross-sections over a material's nuclides. */
kernel void cross_sections(global const uint *energies,
                           global const uchar *materials,
                           global const float *densities,
                           global const float4 *tables, global float *out)
{
    int i = get_global_id(0), place = energies[i] >> 16,
        count = 1 + materials[i];
    float f = (energies[i] & 65535) / 65536.0f, sum = 0;

    for (int n = 0; n < count; n++) {
        float4 t = tables[n * 65536 + place];

        sum += mix(t.x + t.y, t.z + t.w, f);
    }
    out[i] = sum * densities[i];
}
