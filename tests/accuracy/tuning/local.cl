/* Kernels limited by local memory and barriers. */

kernel void scan_doubling(global const int *in, global int *out,
                          local int *buffers)
{
    int id = get_local_id(0), n = get_local_size(0), side = 0;

    buffers[id] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int offset = 1; offset < n; offset *= 2) {
        int sum = buffers[side + id];

        if (id >= offset)
            sum += buffers[side + id - offset];
        side = n - side;
        buffers[side + id] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = buffers[side + id];
}

kernel __attribute__((reqd_work_group_size(512, 1, 1))) void
bitonic_sort(global const uint *in, global uint *out)
{
    local uint keys[1024];
    uint id = get_local_id(0), first = get_group_id(0) * 1024;

    keys[id] = in[first + id];
    keys[id + 512] = in[first + id + 512];
    for (uint size = 2; size <= 1024; size <<= 1) {
        for (uint stride = size / 2; stride > 0; stride >>= 1) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint low = 2 * id - (id & (stride - 1));
            uint a = keys[low], b = keys[low + stride];

            if ((a > b) == ((low & size) == 0)) {
                keys[low] = b;
                keys[low + stride] = a;
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[first + id] = keys[id];
    out[first + id + 512] = keys[id + 512];
}

/* Stockham's radix-2 transform, one for each work-group. */
kernel void fft512(global const float2 *in, global float2 *out)
{
    local float2 data[512];
    int id = get_local_id(0), first = get_group_id(0) * 512;
    float2 a = in[first + id], b = in[first + id + 256];

    for (int span = 1; span < 512; span <<= 1) {
        int k = id & (span - 1), to = 2 * id - k;
        float angle = -M_PI_F * k / span;
        float c = native_cos(angle), s = native_sin(angle);
        float2 turned = (float2)(b.x * c - b.y * s, b.x * s + b.y * c);

        data[to] = a + turned;
        data[to + span] = a - turned;
        barrier(CLK_LOCAL_MEM_FENCE);
        a = data[id];
        b = data[id + 256];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[first + id] = a;
    out[first + id + 256] = b;
}

kernel void bank_conflicts(global float *out, int stride, int reads)
{
    local float table[4096];
    int id = get_local_id(0);
    float sum = 0;

    for (int i = id; i < 4096; i += get_local_size(0))
        table[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < reads; i++)
        sum += table[(id * stride + i) & 4095];
    out[get_global_id(0)] = sum;
}

#define RADIUS 4
#define SIDE (16 + 2 * RADIUS)

kernel void blur_tile(global const float *in, constant float *mask,
                      global float *out)
{
    local float tile[SIDE][SIDE];
    int x = get_local_id(0), y = get_local_id(1);
    int width = get_global_size(0), height = get_global_size(1);
    int left = get_group_id(0) * 16 - RADIUS,
        top = get_group_id(1) * 16 - RADIUS;
    float sum = 0;

    for (int j = y; j < SIDE; j += 16)
        for (int i = x; i < SIDE; i += 16)
            tile[j][i] = in[clamp(top + j, 0, height - 1) * width +
                            clamp(left + i, 0, width - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j <= 2 * RADIUS; j++)
        for (int i = 0; i <= 2 * RADIUS; i++)
            sum += mask[j * (2 * RADIUS + 1) + i] * tile[y + j][x + i];
    out[get_global_id(1) * width + get_global_id(0)] = sum;
}

float group_sum(float value, local float *scratch)
{
    size_t id = get_local_id(0);

    scratch[id] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t width = get_local_size(0) / 2; width > 0; width /= 2) {
        if (id < width)
            scratch[id] += scratch[id + width];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    value = scratch[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}

kernel void layer_norm(global const float *in, global const float *gain,
                       global float *out, local float *scratch)
{
    float n = get_local_size(0), x = in[get_global_id(0)];
    float d = x - group_sum(x, scratch) / n;
    float variance = group_sum(d * d, scratch) / n;

    out[get_global_id(0)] = gain[get_local_id(0)] * d * rsqrt(variance + 1e-5f);
}

/* Needleman and Wunsch's alignment, an antidiagonal at a time. */
kernel void align_wavefront(global const uchar *first,
                            global const uchar *second, global int *scores,
                            int gap)
{
    local int score[65][66];
    local uchar letters[64];
    int row = get_local_id(0) + 1;
    uchar mine = first[get_global_id(0)];

    letters[row - 1] = second[get_global_id(0)];
    score[row][0] = score[0][row] = -gap * row;
    if (row == 1)
        score[0][0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int diagonal = 2; diagonal <= 128; diagonal++) {
        int column = diagonal - row;

        if (column >= 1 && column <= 64) {
            int match = score[row - 1][column - 1] +
                        (mine == letters[column - 1] ? 1 : -1);

            score[row][column] =
                max(match,
                    max(score[row - 1][column], score[row][column - 1]) - gap);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row == 64)
        scores[get_group_id(0)] = score[64][64];
}

kernel void reduce_interleaved(global const float *in, global float *out,
                               local float *sums)
{
    uint id = get_local_id(0);

    sums[id] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = 1; step < get_local_size(0); step *= 2) {
        if (id % (2 * step) == 0)
            sums[id] += sums[id + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (id == 0)
        out[get_group_id(0)] = sums[0];
}

kernel void scan_blelloch(global const int *in, global int *out)
{
    local int sums[256];
    int id = get_local_id(0), first = get_group_id(0) * 256;

    sums[id] = in[first + id];
    sums[id + 128] = in[first + id + 128];
    for (int step = 1; step < 256; step *= 2) {
        int i = 2 * step * (id + 1) - 1;

        barrier(CLK_LOCAL_MEM_FENCE);
        if (i < 256)
            sums[i] += sums[i - step];
    }
    if (id == 0)
        sums[255] = 0;
    for (int step = 128; step > 0; step /= 2) {
        int i = 2 * step * (id + 1) - 1;

        barrier(CLK_LOCAL_MEM_FENCE);
        if (i < 256) {
            int left = sums[i - step];

            sums[i - step] = sums[i];
            sums[i] += left;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[first + id] = sums[id];
    out[first + id + 128] = sums[id + 128];
}

kernel void reduce_max_atomic(global const int *in, global int *result)
{
    local int best[1024];
    int id = get_local_id(0), i = get_group_id(0) * 2048 + id;

    best[id] = max(in[i], in[i + 1024]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int width = 512; width > 0; width /= 2) {
        if (id < width)
            best[id] = max(best[id], best[id + width]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (id == 0)
        atomic_max(result, best[0]);
}

kernel void reverse_blocks(global const float *in, global float *out,
                           local float *block, int n)
{
    int first = get_group_id(0) * n;

    for (int i = get_local_id(0); i < n; i += get_local_size(0))
        block[i] = in[first + i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_local_id(0); i < n; i += get_local_size(0))
        out[first + i] = block[n - 1 - i];
}

kernel void rank_sort(global const float *in, global float *out,
                      local float *keys)
{
    int id = get_local_id(0), n = get_local_size(0), rank = 0;
    float mine = in[get_global_id(0)];

    keys[id] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < n; j++)
        rank += keys[j] < mine || (keys[j] == mine && j < id);
    out[get_group_id(0) * n + rank] = mine;
}

kernel void scan_tree(global const float *in, global float *out,
                      local float *tree)
{
    int id = get_local_id(0), n = 2 * get_local_size(0), offset = 1;
    size_t at = 2 * get_global_id(0);

    tree[2 * id] = in[at];
    tree[2 * id + 1] = in[at + 1];
    for (int active = n / 2; active > 0; active /= 2, offset *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < active)
            tree[offset * (2 * id + 2) - 1] += tree[offset * (2 * id + 1) - 1];
    }
    if (id == 0)
        tree[n - 1] = 0;
    for (int active = 1; active < n; active *= 2) {
        offset /= 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < active) {
            int right = offset * (2 * id + 2) - 1;
            float left = tree[right - offset];

            tree[right - offset] = tree[right];
            tree[right] += left;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[at] = tree[2 * id];
    out[at + 1] = tree[2 * id + 1];
}

/* Each work-group recomputes a margin that shrinks by a column a row. */
kernel void pathfinder(global const int *wall, global int *result, int columns,
                       int rows)
{
    local int above[256];
    int id = get_local_id(0);
    int x = get_group_id(0) * (256 - 2 * rows) + id;
    int cost = wall[x];

    for (int row = 1; row <= rows; row++) {
        above[id] = cost;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id >= row && id < 256 - row)
            cost = min(above[id], min(above[id - 1], above[id + 1])) +
                   wall[row * columns + x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (id >= rows && id < 256 - rows)
        result[x] = cost;
}

/* All shortest paths within each graph of 32 vertices. */
kernel void floyd_blocks(global const int *weights, global int *paths)
{
    local int cost[32][32];
    int j = get_local_id(0), i = get_local_id(1);
    size_t at = get_global_id(1) * 32 + j;

    cost[i][j] = weights[at];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 32; k++) {
        int through = cost[i][k] + cost[k][j];

        if (through < cost[i][j])
            cost[i][j] = through;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    paths[at] = cost[i][j];
}

kernel void histogram_local(global const uchar *in, global uint *bins, int n)
{
    local uint counts[64];
    int id = get_local_id(0);

    if (id < 64)
        counts[id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&counts[in[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < 64)
        atomic_add(&bins[id], counts[id]);
}

kernel void moving_average(global const float *in, global float *out)
{
    local float window[256 + 32];
    int id = get_local_id(0), i = get_global_id(0);
    float sum = 0;

    window[id] = in[i];
    if (id < 32)
        window[id + 256] = in[i + 256];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k <= 32; k++)
        sum += window[id + k];
    out[i] = sum / 33;
}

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

kernel void rms_norm(global const float *in, global const float *gains,
                     global float *out, int width, local float *sums)
{
    int id = get_local_id(0), n = get_local_size(0),
        first = get_group_id(0) * width;
    float sum = 0;

    for (int i = id; i < width; i += n)
        sum += in[first + i] * in[first + i];
    sums[id] = sum;
    for (int s = n / 2; s > 0; s /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < s)
            sums[id] += sums[id + s];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    float scale = rsqrt(sums[0] / width + 1e-6f);

    for (int i = id; i < width; i += n)
        out[first + i] = in[first + i] * scale * gains[i];
}

kernel void odd_even_sort(global const int *in, global int *out)
{
    local int keys[128];
    int id = get_local_id(0), first = get_group_id(0) * 128;

    keys[id] = in[first + id];
    keys[id + 64] = in[first + id + 64];
    for (int pass = 0; pass < 128; pass++) {
        int i = 2 * id + pass % 2;

        barrier(CLK_LOCAL_MEM_FENCE);
        if (i < 127 && keys[i] > keys[i + 1]) {
            int t = keys[i];

            keys[i] = keys[i + 1];
            keys[i + 1] = t;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[first + id] = keys[id];
    out[first + id + 64] = keys[id + 64];
}

kernel void gauss_jordan(global const float *in, global float *out)
{
    local float a[16][17];
    int x = get_local_id(0), y = get_local_id(1), i = get_global_id(1) * 16 + x;

    a[y][x] = in[i] + (x == y ? 16 : 0);
    for (int k = 0; k < 16; k++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        float pivot = 1 / a[k][k], row = x == k ? pivot : a[k][x] * pivot;
        float v = y == k ? row : (x == k ? 0 : a[y][x]) - a[y][k] * row;

        barrier(CLK_LOCAL_MEM_FENCE);
        a[y][x] = v;
    }
    out[i] = a[y][x];
}

kernel void number_transform(global const uint *in, global const uint *roots,
                             global uint *out)
{
    local uint a[512];
    uint id = get_local_id(0), first = get_group_id(0) * 512;

    a[id] = in[first + id];
    a[id + 256] = in[first + id + 256];
    for (uint span = 256; span > 0; span /= 2) {
        uint block = id / span, i = id + block * span;

        barrier(CLK_LOCAL_MEM_FENCE);
        uint u = a[i], v = a[i + span] * roots[256 / span + block] % 12289;

        a[i] = (u + v) % 12289;
        a[i + span] = (u + 12289 - v) % 12289;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[first + id] = a[id];
    out[first + id + 256] = a[id + 256];
}

/* Packs each group's positive values at the front of its block. */
kernel void compact_blocks(global const float *in, global float *out,
                           global int *counts)
{
    local int places[256];
    int id = get_local_id(0);
    float v = in[get_global_id(0)];

    places[id] = v > 0;
    for (int d = 1; d < 256; d *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int before = id >= d ? places[id - d] : 0;

        barrier(CLK_LOCAL_MEM_FENCE);
        places[id] += before;
    }
    if (v > 0)
        out[get_group_id(0) * 256 + places[id] - 1] = v;
    if (id == 255)
        counts[get_group_id(0)] = places[id];
}

kernel void label_tiles(global const uchar *image, global ushort *out)
{
    local int labels[18][18], changed;
    int x = get_local_id(0) + 1, y = get_local_id(1) + 1,
        i = get_global_id(1) * get_global_size(0) + get_global_id(0),
        id = get_local_id(1) * 16 + get_local_id(0);
    int own = image[i] ? id : 999;

    for (int k = id; k < 18 * 18; k += 256)
        labels[k / 18][k % 18] = 999;
    for (bool again = true; again;) {
        barrier(CLK_LOCAL_MEM_FENCE);
        labels[y][x] = own;
        if (id == 0)
            changed = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        int least = min(min(labels[y - 1][x], labels[y + 1][x]),
                        min(labels[y][x - 1], labels[y][x + 1]));

        if (own != 999 && least < own) {
            own = least;
            atomic_or(&changed, 1);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        again = changed;
    }
    out[i] = own;
}

kernel void vibrating_strings(global const float *in, global float *out,
                              float courant, int steps)
{
    local float u[2][130];
    int i = get_local_id(0) + 1;
    float now = in[get_global_id(0)], before = now;

    if (i <= 2)
        u[i - 1][0] = u[i - 1][129] = 0;
    for (int s = 0; s < steps; s++) {
        u[s & 1][i] = now;
        barrier(CLK_LOCAL_MEM_FENCE);
        float next = 2 * now - before +
                     courant * (u[s & 1][i - 1] - 2 * now + u[s & 1][i + 1]);

        before = now;
        now = next;
    }
    out[get_global_id(0)] = now;
}

kernel void joint_histogram(global const uchar *a, global const uchar *b,
                            global uint *out, int n)
{
    local uint bins[4096];

    for (int i = get_local_id(0); i < 4096; i += 256)
        bins[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&bins[a[i] / 4 * 64 + b[i] / 4]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_local_id(0); i < 4096; i += 256)
        if (bins[i])
            atomic_add(&out[i], bins[i]);
}

kernel void farthest_points(global const float4 *clouds, global int *out,
                            int count)
{
    local float4 points[256];
    local float gaps[256];
    local int owners[256];
    int id = get_local_id(0), last = 0;
    float gap = INFINITY;

    points[id] = clouds[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int c = 0; c < count; c++) {
        float3 d = points[id].xyz - points[last].xyz;

        gaps[id] = gap = fmin(gap, dot(d, d));
        owners[id] = id;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int s = 128; s > 0; s >>= 1) {
            if (id < s && gaps[id + s] > gaps[id]) {
                gaps[id] = gaps[id + s];
                owners[id] = owners[id + s];
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        last = owners[0];
        if (id == 0)
            out[get_group_id(0) * count + c] = last;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

kernel void autocorrelate_frames(global const float *in, global float *out,
                                 local float *frame, int length)
{
    int lag = get_local_id(0), n = get_local_size(0);
    float sum = 0;

    for (int i = lag; i < length + n; i += n)
        frame[i] = i < length ? in[get_group_id(0) * length + i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < length; i++)
        sum += frame[i] * frame[i + lag];
    out[get_global_id(0)] = sum;
}

/* Merges runs by searching for each key's place in the other run. */
kernel void merge_sort_blocks(global const uint *in, global uint *out)
{
    local uint keys[512];
    int id = get_local_id(0);

    keys[id] = in[get_global_id(0)];
    for (int run = 1; run < 512; run *= 2) {
        int other = (id & -run) ^ run, low = 0, high = run;

        barrier(CLK_LOCAL_MEM_FENCE);
        uint key = keys[id];

        while (low < high) {
            int middle = (low + high) / 2;
            uint v = keys[other + middle];

            if (v < key || (v == key && other < id))
                low = middle + 1;
            else
                high = middle;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        keys[(id & -2 * run) + (id & (run - 1)) + low] = key;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = keys[id];
}

kernel void erode_square(global const uchar *in, global uchar *out, int pitch)
{
    local uchar tile[16][40], rows[16][32];
    int x = get_local_id(0), y = get_local_id(1);
    global const uchar *corner =
        in + get_group_id(1) * 8 * pitch + get_group_id(0) * 32;

    for (int j = y; j < 16; j += 8)
        for (int i = x; i < 40; i += 32)
            tile[j][i] = corner[j * pitch + i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = y; j < 16; j += 8) {
        uchar least = 255;

        for (int i = 0; i < 9; i++)
            least = min(least, tile[j][x + i]);
        rows[j][x] = least;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uchar least = 255;

    for (int j = 0; j < 9; j++)
        least = min(least, rows[y + j][x]);
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = least;
}

/* Counts what is left of each segment after striking out multiples. */
kernel void segmented_sieve(global const uint *divisors, global int *out,
                            int count)
{
    local uint struck[1024];
    local int total;
    uint id = get_local_id(0), first = (get_group_id(0) + 1) * 32768, left = 0;

    for (int i = id; i < 1024; i += 256)
        struck[i] = 0;
    if (id == 0)
        total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = id; k < count; k += 256) {
        uint p = divisors[k] + 31;

        for (uint i = (p - first % p) % p; i < 32768; i += p)
            atomic_or(&struck[i / 32], 1u << i % 32);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = id; i < 1024; i += 256)
        left += popcount(~struck[i]);
    atomic_add(&total, left);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0)
        out[get_group_id(0)] = total;
}
