/* Kernels limited by local memory and barriers. */

/* The size of the group must be a power of two. */
float group_sum(local float *scratch, float value)
{
    int id = get_local_id(0);

    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[id] = value;
    for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < step)
            scratch[id] += scratch[id + step];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return scratch[0];
}

/* Leaves the inclusive prefix sums in `scratch`, and returns the caller's. */
int group_scan(local int *scratch, int value)
{
    int id = get_local_id(0);

    scratch[id] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 1; step < get_local_size(0); step *= 2) {
        value += id >= step ? scratch[id - step] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        scratch[id] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return value;
}

kernel void instance_norm(global const float *in, global float *out,
                          local float *scratch, int length)
{
    int first = get_group_id(0) * length + get_local_id(0),
        end = (get_group_id(0) + 1) * length;
    int stride = get_local_size(0);
    float sum = 0, squares = 0;

    for (int i = first; i < end; i += stride)
        sum += in[i];
    float mean = group_sum(scratch, sum) / length;

    for (int i = first; i < end; i += stride)
        squares += (in[i] - mean) * (in[i] - mean);
    float scale = rsqrt(group_sum(scratch, squares) / length + 1e-5f);

    for (int i = first; i < end; i += stride)
        out[i] = (in[i] - mean) * scale;
}

kernel void cosine_scores(global const float *vectors,
                          global const float *query, global float *scores,
                          int width)
{
    local float scratch[128];
    float along = 0, squares = 0;

    for (int k = get_local_id(0); k < width; k += 128) {
        float v = vectors[get_group_id(0) * width + k];

        along += v * query[k];
        squares += v * v;
    }
    along = group_sum(scratch, along);
    squares = group_sum(scratch, squares);
    if (get_local_id(0) == 0)
        scores[get_group_id(0)] = along * rsqrt(squares);
}

/* The key of a given rank in each row, found a byte at a time. */
kernel void radix_select(global const uint *keys, global uint *chosen,
                         int length, int rank)
{
    local int counts[256], digit, below;
    int id = get_local_id(0);
    uint prefix = 0, mask = 0;

    keys += get_group_id(0) * length;
    for (int shift = 24; shift >= 0; shift -= 8) {
        counts[id] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = id; i < length; i += 256)
            if ((keys[i] & mask) == prefix)
                atomic_inc(&counts[keys[i] >> shift & 255]);
        barrier(CLK_LOCAL_MEM_FENCE);
        int own = counts[id], through = group_scan(counts, own);

        if (through - own <= rank && rank < through) {
            digit = id;
            below = through - own;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        prefix |= (uint)digit << shift;
        mask |= 255u << shift;
        rank -= below;
    }
    if (id == 0)
        chosen[get_group_id(0)] = prefix;
}

/* Restores timestamps from zigzag-coded differences, a page to a group. */
kernel void decode_deltas(global const ushort *deltas, global const int *bases,
                          global int *values)
{
    local int scratch[256];
    int code = deltas[get_global_id(0)];

    values[get_global_id(0)] =
        bases[get_group_id(0)] + group_scan(scratch, code >> 1 ^ -(code & 1));
}

/* A count and a sum for each key, gathered in the group first. */
kernel void group_by_totals(global const ushort *keys,
                            global const uint *amounts, global uint *totals,
                            local uint *partial, int rows, int key_count)
{
    for (int k = get_local_id(0); k < 2 * key_count; k += get_local_size(0))
        partial[k] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < rows; i += get_global_size(0)) {
        atomic_inc(&partial[2 * keys[i]]);
        atomic_add(&partial[2 * keys[i] + 1], amounts[i]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = get_local_id(0); k < 2 * key_count; k += get_local_size(0))
        if (partial[k])
            atomic_add(&totals[k], partial[k]);
}

/* Counts the distinct keys of each partition with a hash set. None is zero. */
kernel void count_distinct(global const uint *keys, global int *distinct,
                           int length)
{
    local uint table[4096];
    local int total;
    int id = get_local_id(0), added = 0;

    for (int k = id; k < 4096; k += 256)
        table[k] = 0;
    if (id == 0)
        total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = id; i < length; i += 256) {
        uint key = keys[get_group_id(0) * length + i],
             slot = key * 2654435761u >> 20, old;

        while ((old = atomic_cmpxchg(&table[slot], 0, key)) && old != key)
            slot = (slot + 1) % 4096;
        added += !old;
    }
    atomic_add(&total, added);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0)
        distinct[get_group_id(0)] = total;
}

/* The contrast-limited equalizing curve of each 64x64 tile. */
kernel void clahe_curves(global const uchar *image, global uchar *curves,
                         int limit)
{
    local int counts[256], excess;
    int id = get_local_id(1) * 16 + get_local_id(0),
        width = 4 * get_global_size(0);

    image += 64 * (get_group_id(1) * width + get_group_id(0));
    counts[id] = 0;
    if (id == 0)
        excess = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int y = get_local_id(1); y < 64; y += 16)
        for (int x = get_local_id(0); x < 64; x += 16)
            atomic_inc(&counts[image[y * width + x]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (counts[id] > limit) {
        atomic_add(&excess, counts[id] - limit);
        counts[id] = limit;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = excess * (id + 1) / 256;

    for (int k = 0; k <= id; k++)
        sum += counts[k];
    curves[256 * (get_group_id(1) * get_num_groups(0) + get_group_id(0)) + id] =
        sum * 255 / 4096;
}

/* Lists the lights that reach a tile of the screen, then shades with them. */
kernel void cull_tile_lights(global const float4 *lights,
                             global float *brightness, int light_count)
{
    local float4 kept[1024];
    local int count;
    int id = get_local_id(1) * 16 + get_local_id(0);
    float2 pixel = {get_global_id(0), get_global_id(1)};
    float2 centre = 16 * (float2)(get_group_id(0), get_group_id(1)) + 8;
    float sum = 0;

    if (id == 0)
        count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = id; k < light_count; k += 256)
        if (fast_distance(lights[k].xy, centre) < lights[k].z / 8 + 12)
            kept[atomic_inc(&count)] = lights[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < count; k++)
        sum += kept[k].w *
               fmax(kept[k].z / 8 - fast_distance(kept[k].xy, pixel), 0);
    brightness[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum;
}

/* The forward pass of a decoder for a rate-1/2 code with 64 states. */
kernel void convolutional_survivors(global const uchar2 *soft,
                                    global uchar *decisions, int length)
{
    local int metric[2][64];
    local uchar chose[64];
    int state = get_local_id(0), frame = get_group_id(0), from = 2 * state % 64;
    int flip_a = popcount(2 * state & 0x79) & 1 ? 255 : 0,
        flip_b = popcount(2 * state & 0x5b) & 1 ? 255 : 0;

    metric[0][state] = state ? 1000 : 0;
    for (int t = 0; t < length; t++) {
        uchar2 symbol = soft[frame * length + t];
        int cost = (symbol.x ^ flip_a) + (symbol.y ^ flip_b);

        barrier(CLK_LOCAL_MEM_FENCE);
        int even = metric[t & 1][from] + cost,
            odd = metric[t & 1][from + 1] + 510 - cost;

        metric[~t & 1][state] = min(even, odd);
        chose[state] = odd < even;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (state < 8) {
            uchar bits = 0;

            for (int k = 0; k < 8; k++)
                bits |= chose[8 * state + k] << k;
            decisions[8 * (frame * length + t) + state] = bits;
        }
    }
}

/* Explicit steps of Fisher's equation, for populations along 512 sites. */
kernel void spreading_fronts(global const float *in, global float *out,
                             int steps, float diffusion, float growth)
{
    local float u[2][512];
    event_t copied =
        async_work_group_copy(u[0], in + 512 * get_group_id(0), 512, 0);

    wait_group_events(1, &copied);
    for (int t = 0; t < steps; t++) {
        local float *now = u[t & 1];

        for (int i = get_local_id(0); i < 512; i += get_local_size(0))
            u[~t & 1][i] = now[i] +
                           diffusion * (now[max(i - 1, 0)] - 2 * now[i] +
                                        now[min(i + 1, 511)]) +
                           growth * now[i] * (1 - now[i]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    copied = async_work_group_copy(out + 512 * get_group_id(0), u[steps & 1],
                                   512, 0);
    wait_group_events(1, &copied);
}

/* Checkerboard sweeps of 32x32 Ising lattices, one to a group. */
kernel void ising_replicas(global const uint *seeds, constant uint *acceptance,
                           global int *up_count, int sweeps)
{
    local char spin[32][32];
    int column = get_local_id(0), y = get_local_id(1);
    uint state =
        seeds[get_global_id(1) * get_global_size(0) + get_global_id(0)];

    spin[y][2 * column] = state & 1;
    spin[y][2 * column + 1] = state >> 1 & 1;
    for (int pass = 0; pass < 2 * sweeps; pass++) {
        int x = 2 * column + (y + pass) % 2;

        barrier(CLK_LOCAL_MEM_FENCE);
        int around = spin[y][(x + 1) % 32] + spin[y][(x + 31) % 32] +
                     spin[(y + 1) % 32][x] + spin[(y + 31) % 32][x];

        state = 1664525 * state + 1013904223;
        if (state < acceptance[spin[y][x] ? around : 4 - around])
            spin[y][x] ^= 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (column == 0) {
        int sum = 0;

        for (int x = 0; x < 32; x++)
            sum += spin[y][x];
        atomic_add(&up_count[get_group_id(0)], sum);
    }
}

/* Orthonormalizes the rows of 32x32 matrices. */
kernel void gram_schmidt(global const float *in, global float *out)
{
    local float a[32][33];
    int id = get_local_id(0), first = 1024 * get_group_id(0);

    for (int r = 0; r < 32; r++)
        a[r][id] = in[first + 32 * r + id];
    for (int k = 0; k < 32; k++) {
        float along = 0, squares = 0;

        barrier(CLK_LOCAL_MEM_FENCE);
        for (int c = 0; c < 32; c++) {
            along += a[id][c] * a[k][c];
            squares += a[k][c] * a[k][c];
        }
        out[first + 32 * k + id] = a[k][id] * rsqrt(squares);
        if (id > k)
            for (int c = 0; c < 32; c++)
                a[id][c] -= along / squares * a[k][c];
    }
}

/* Scales the rows and columns of 64x64 matrices until each sums to one. */
kernel void sinkhorn_scaling(global const float *matrices, global float *scales,
                             int rounds)
{
    local float m[64][65], u[64], v[64];
    int id = get_local_id(0), problem = get_group_id(0);

    for (int r = 0; r < 64; r++)
        m[r][id] = matrices[(64 * problem + r) * 64 + id];
    v[id] = 1;
    for (int r = 0; r < rounds; r++) {
        float row = 0, column = 0;

        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 64; k++)
            row += m[id][k] * v[k];
        u[id] = 1 / row;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 64; k++)
            column += m[k][id] * u[k];
        v[id] = 1 / column;
    }
    scales[128 * problem + id] = u[id];
    scales[128 * problem + 64 + id] = v[id];
}

/* Nussinov's count of the base pairs that each RNA of 128 bases can form. */
kernel void fold_rna(global const uchar *sequences, global int *pairs)
{
    local uchar base[128], best[128][132];
    int i = get_local_id(0);

    base[i] = sequences[get_global_id(0)];
    for (int j = i; j < min(i + 4, 128); j++)
        best[i][j] = 0;
    for (int span = 4; span < 128; span++) {
        int j = i + span;

        barrier(CLK_LOCAL_MEM_FENCE);
        if (j < 128) {
            int most = best[i + 1][j - 1] + (base[i] + base[j] == 3);

            for (int k = i; k < j; k++)
                most = max(most, best[i][k] + best[k + 1][j]);
            best[i][j] = most;
        }
    }
    if (i == 0)
        pairs[get_group_id(0)] = best[0][127];
}

/* Relaxes the travel times in each tile until none improves. */
kernel void settle_travel_times(global const float *cost,
                                global const float *in, global float *out)
{
    local float time[16][16];
    local int last_change;
    int x = get_local_id(0), y = get_local_id(1);
    size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    float own = time[y][x] = in[i], crossing = cost[i];

    if (x == 0 && y == 0)
        last_change = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int pass = 0; last_change == pass; pass++) {
        float offered =
            crossing +
            fmin(fmin(time[y][max(x - 1, 0)], time[y][min(x + 1, 15)]),
                 fmin(time[max(y - 1, 0)][x], time[min(y + 1, 15)][x]));

        barrier(CLK_LOCAL_MEM_FENCE);
        if (offered < own) {
            time[y][x] = own = offered;
            atomic_max(&last_change, pass + 1);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[i] = own;
}

/* Systematic resampling in particle filters of 1024 particles. */
kernel void resample_particles(global const float *weights,
                               global const float4 *in,
                               global const float *jitter, global float4 *out)
{
    local int running[1024];
    int id = get_local_id(0), low = 0, high = 1023;

    group_scan(running, convert_int(weights[get_global_id(0)] * 65536));
    int wanted = (id + jitter[get_group_id(0)]) / 1024 * running[1023];

    while (low < high) {
        int middle = (low + high) / 2;

        if (running[middle] <= wanted)
            low = middle + 1;
        else
            high = middle;
    }
    out[get_global_id(0)] = in[1024 * get_group_id(0) + low];
}

/* Distances to product-quantized vectors, from a table for the query. */
kernel void scan_quantized_codes(global const uchar16 *codes,
                                 global const float *partial,
                                 global float *distances, int count)
{
    local float table[16 * 256];

    for (int k = get_local_id(0); k < 16 * 256; k += get_local_size(0))
        table[k] = partial[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
        uchar code[16];
        float sum = 0;

        vstore16(codes[i], 0, code);
        for (int part = 0; part < 16; part++)
            sum += table[256 * part + code[part]];
        distances[i] = sum;
    }
}

/* The 9/7 lifting wavelet of JPEG 2000, on rows of 2048 samples. */
kernel void lift_wavelet_rows(global const float *in, global float *out)
{
    const float weights[4] = {-1.586134342f, -0.052980118f, 0.882911076f,
                              0.443506852f};
    local float row[2048];
    int id = get_local_id(0), first = 2048 * get_group_id(0);

    for (int i = id; i < 2048; i += 256)
        row[i] = in[first + i];
    for (int step = 0; step < 4; step++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 2 * id + (~step & 1); i < 2048; i += 512)
            row[i] += weights[step] *
                      (row[i ? i - 1 : 1] + row[i < 2047 ? i + 1 : 2046]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = id; i < 1024; i += 256) {
        out[first + i] = row[2 * i] * 0.812893066f;
        out[first + 1024 + i] = row[2 * i + 1] * 1.230174105f;
    }
}

/* Conjugate gradients on rings of 256 unknowns, one to a group. */
kernel void ring_conjugate_gradients(global const float *diagonal,
                                     global const float *side,
                                     global float *solution, int steps)
{
    local float direction[256], scratch[256];
    int id = get_local_id(0);
    float d = diagonal[get_global_id(0)], r = side[get_global_id(0)], p = r,
          x = 0;
    float residual = group_sum(scratch, r * r);

    for (int step = 0; step < steps; step++) {
        direction[id] = p;
        barrier(CLK_LOCAL_MEM_FENCE);
        float q =
            d * p - direction[(id + 1) % 256] - direction[(id + 255) % 256];
        float alpha = residual / group_sum(scratch, p * q), before = residual;

        x += alpha * p;
        r -= alpha * q;
        residual = group_sum(scratch, r * r);
        p = r + residual / before * p;
    }
    solution[get_global_id(0)] = x;
}

/* The histogram of the distances between all pairs in a periodic unit box. */
kernel void radial_distribution(global const float4 *atoms,
                                global uint *histogram, int count,
                                float bins_per_unit)
{
    local float4 others[128];
    local uint bins[128];
    int id = get_local_id(0);
    float3 own = atoms[get_global_id(0)].xyz;

    bins[id] = 0;
    for (int first = 128 * get_group_id(0); first < count; first += 128) {
        others[id] = atoms[first + id];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 128; k++) {
            float3 d = others[k].xyz - own;

            if (first + k > get_global_id(0))
                atomic_inc(
                    &bins[(int)(bins_per_unit * fast_length(d - rint(d)))]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    atomic_add(&histogram[id], bins[id]);
}
