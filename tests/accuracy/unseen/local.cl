/* Kernels limited by local memory and barriers. */

/* Sorts each block by four bits of its keys, a bit at a time. */
kernel void radix_split(global const uint *in, global uint *out, int shift)
{
    local uint keys[256], zeros[256];
    uint id = get_local_id(0), key = in[get_global_id(0)];

    for (int bit = shift; bit < shift + 4; bit++) {
        uint is_zero = ~key >> bit & 1, count = is_zero;

        zeros[id] = count;
        for (uint step = 1; step < 256; step *= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            count += id >= step ? zeros[id - step] : 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            zeros[id] = count;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        keys[is_zero ? count - 1 : zeros[255] + id - count] = key;
        barrier(CLK_LOCAL_MEM_FENCE);
        key = keys[id];
    }
    out[get_global_id(0)] = key;
}

kernel void haar_wavelet(global const float *in, global float *out,
                         local float *signal)
{
    int id = get_local_id(0), n = get_local_size(0),
        first = 2 * n * get_group_id(0);

    signal[id] = in[first + id];
    signal[id + n] = in[first + id + n];
    for (int active = n; active > 0; active /= 2) {
        float a = 0, b = 0;

        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < active) {
            a = signal[2 * id];
            b = signal[2 * id + 1];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < active) {
            signal[id] = (a + b) * M_SQRT1_2_F;
            signal[id + active] = (a - b) * M_SQRT1_2_F;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[first + id] = signal[id];
    out[first + id + n] = signal[id + n];
}

kernel void walsh_hadamard(global const float *in, global float *out,
                           local float *row, int n)
{
    int id = get_local_id(0), size = get_local_size(0),
        first = n * get_group_id(0);

    for (int i = id; i < n; i += size)
        row[i] = in[first + i];
    for (int span = n / 2; span > 0; span /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = id; i < n / 2; i += size) {
            int low = 2 * i - (i & (span - 1));
            float a = row[low], b = row[low + span];

            row[low] = a + b;
            row[low + span] = a - b;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = id; i < n; i += size)
        out[first + i] = row[i];
}

/* One tridiagonal system for each work-group. */
kernel void cyclic_reduction(global const float *lower,
                             global const float *diagonal,
                             global const float *upper,
                             global const float *right, global float *x)
{
    local float as[128], bs[128], cs[128], ds[128];
    int i = get_local_id(0), id = get_global_id(0);
    float a = i > 0 ? lower[id] : 0, b = diagonal[id];
    float c = i < 127 ? upper[id] : 0, d = right[id];

    for (int step = 1; step < 128; step *= 2) {
        int l = max(i - step, 0), r = min(i + step, 127);

        as[i] = a;
        bs[i] = b;
        cs[i] = c;
        ds[i] = d;
        barrier(CLK_LOCAL_MEM_FENCE);
        float p = a / bs[l], q = c / bs[r];

        b -= p * cs[l] + q * as[r];
        d -= p * ds[l] + q * ds[r];
        a = -p * as[l];
        c = -q * cs[r];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    x[id] = d / b;
}

kernel void binomial_lattice(global const float *spots,
                             global const float *strikes, global float *prices,
                             float log_up, float up, float down)
{
    local float values[2][256];
    int id = get_local_id(0), option = get_group_id(0), side = 0;

    values[0][id] = fmax(
        spots[option] * exp(log_up * (2 * id - 255)) - strikes[option], 0.0f);
    for (int nodes = 255; nodes > 0; nodes--, side ^= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < nodes)
            values[side ^ 1][id] =
                up * values[side][id + 1] + down * values[side][id];
    }
    if (id == 0)
        prices[option] = values[side][0];
}

kernel void argmax_rows(global const float *logits, global int *labels,
                        int classes, local float *values, local int *places)
{
    int id = get_local_id(0), row = get_group_id(0), place = 0;
    float best = -INFINITY;

    for (int i = id; i < classes; i += get_local_size(0)) {
        float value = logits[row * classes + i];

        if (value > best) {
            best = value;
            place = i;
        }
    }
    values[id] = best;
    places[id] = place;
    for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < step && values[id + step] > values[id]) {
            values[id] = values[id + step];
            places[id] = places[id + step];
        }
    }
    if (id == 0)
        labels[row] = places[0];
}

/* Each work-group evolves a toroidal board. */
kernel void life_boards(global const uchar *in, global uchar *out,
                        int generations)
{
    local uchar board[32][32];
    int x = get_local_id(0), y = get_local_id(1);
    int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    int w = (x + 31) % 32, e = (x + 1) % 32, n = (y + 31) % 32,
        s = (y + 1) % 32;
    uchar alive = in[i];

    for (int g = 0; g < generations; g++) {
        board[y][x] = alive;
        barrier(CLK_LOCAL_MEM_FENCE);
        int count = board[n][w] + board[n][x] + board[n][e] + board[y][w] +
                    board[y][e] + board[s][w] + board[s][x] + board[s][e];

        alive = count == 3 || (count == 2 && alive);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[i] = alive;
}

/* Nine-bin histograms of the four 8 by 8 cells in each block. */
kernel void orientation_cells(global const uchar *bins,
                              global const uchar *magnitudes,
                              global uint *histograms)
{
    local uint sums[36];
    int x = get_local_id(0), y = get_local_id(1), id = y * 16 + x;
    int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    int block = get_group_id(1) * get_num_groups(0) + get_group_id(0);

    if (id < 36)
        sums[id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&sums[(y / 8 * 2 + x / 8) * 9 + bins[i]], magnitudes[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < 36)
        histograms[block * 36 + id] = sums[id];
}

/* A hidden Markov model of 64 states, one sequence for each work-group. */
kernel void viterbi_scores(global const float *transitions,
                           global const float *emissions,
                           global const uchar *symbols, global float *out,
                           int length)
{
    local float table[64][64], scores[64];
    int state = get_local_id(0);
    float score = 0;

    for (int from = 0; from < 64; from++)
        table[from][state] = transitions[from * 64 + state];
    for (int t = 0; t < length; t++) {
        scores[state] = score;
        barrier(CLK_LOCAL_MEM_FENCE);
        score = -INFINITY;
        for (int from = 0; from < 64; from++)
            score = fmax(score, scores[from] + table[from][state]);
        score += emissions[symbols[get_group_id(0) * length + t] * 64 + state];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = score;
}
