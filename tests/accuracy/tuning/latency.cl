/* Kernels with too little parallel work to hide their latencies. */

kernel void chase_far(global const uint *next, global uint *out, int steps)
{
    uint at = get_global_id(0);

    for (int i = 0; i < steps; i++)
        at = next[at];
    out[get_global_id(0)] = at;
}

kernel void sum_lists(global const int *restrict next,
                      global const float *restrict values,
                      global float *restrict sums, int length)
{
    int node = get_global_id(0);
    float sum = 0;

    while (length--) {
        sum += values[node];
        node = next[node];
    }
    sums[get_global_id(0)] = sum;
}

/* One tridiagonal system for each work-item, interleaved in memory. */
kernel void thomas_solve(global const float *a, global const float *b,
                         global const float *c, global const float *d,
                         global float *factor, global float *x, int n)
{
    int id = get_global_id(0), systems = get_global_size(0);
    float f = 0, v = 0;

    for (int row = 0; row < n; row++) {
        int i = row * systems + id;
        float pivot = b[i] - a[i] * f;

        f = c[i] / pivot;
        v = (d[i] - a[i] * v) / pivot;
        factor[i] = f;
        x[i] = v;
    }
    for (int row = n - 2; row >= 0; row--) {
        int i = row * systems + id;

        v = x[i] - factor[i] * v;
        x[i] = v;
    }
}

kernel void max_one_group(global const float *in, global float *out, int n)
{
    local float best[1024];
    int id = get_local_id(0);
    float mine = -INFINITY;

    for (int i = id; i < n; i += 1024)
        mine = fmax(mine, in[i]);
    best[id] = mine;
    for (int width = 512; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < width)
            best[id] = fmax(best[id], best[id + width]);
    }
    if (id == 0)
        *out = best[0];
}

kernel void decision_forest(global const float *samples,
                            global const uchar *feature,
                            global const float *threshold, global float *votes,
                            int trees, int depth)
{
    global const float *sample = samples + 32 * get_global_id(0);
    float vote = 0;

    for (int tree = 0; tree < trees; tree++) {
        int root = tree << (depth + 1), node = 1;

        for (int level = 0; level < depth; level++)
            node = 2 * node +
                   (sample[feature[root + node]] > threshold[root + node]);
        vote += threshold[root + node];
    }
    votes[get_global_id(0)] = vote;
}

kernel void logistic_map(global const float *rates, global float *out,
                         int steps)
{
    float r = rates[get_global_id(0)], x = 0.4f;

    for (int i = 0; i < steps; i++)
        x = r * x * (1 - x);
    out[get_global_id(0)] = x;
}

/* Accumulates in global memory, as the PolyBench kernels do. */
kernel void bicg_columns(global float *a, global float *r, global float *s,
                         int rows, int columns)
{
    int j = get_global_id(0);

    if (j < columns) {
        s[j] = 0;
        for (int i = 0; i < rows; i++)
            s[j] += a[i * columns + j] * r[i];
    }
}

kernel void chase_near(global const int *next, global int *out, int steps)
{
    int at = get_global_id(0);

    for (int i = 0; i < steps; i++)
        at = next[at];
    out[get_global_id(0)] = at;
}

kernel void chase_crowded(global const uint *next, global uint *out, int steps)
{
    uint at = get_global_id(0), sum = 0;

    for (int i = 0; i < steps; i++) {
        at = next[at];
        sum += at;
    }
    out[get_global_id(0)] = sum;
}

kernel void scan_columns(global const float *in, global float *out, int rows,
                         int columns)
{
    int column = get_global_id(0);
    float sum = 0;

    for (int row = 0; row < rows; row++) {
        sum += in[row * columns + column];
        out[row * columns + column] = sum;
    }
}

kernel void binary_search(global const int *sorted, global const int *keys,
                          global int *places, int n)
{
    int key = keys[get_global_id(0)], low = 0, high = n - 1, found = -1;

    while (low <= high) {
        int middle = (low + high) / 2, value = sorted[middle];

        if (value == key) {
            found = middle;
            break;
        }
        if (value < key)
            low = middle + 1;
        else
            high = middle - 1;
    }
    places[get_global_id(0)] = found;
}

kernel void xorshift_serial(global uint *out, uint x, int n)
{
    for (int i = 0; i < n; i++) {
        x ^= x << 13;
        x ^= x >> 17;
        x ^= x << 5;
        out[i] = x;
    }
}

kernel void lower_bound(global const uint *keys, global const uint *queries,
                        global int *found, int n, int count)
{
    for (int q = get_global_id(0); q < count; q += get_global_size(0)) {
        uint key = queries[q];
        int low = 0, high = n;

        while (low < high) {
            int middle = (low + high) / 2;

            if (keys[middle] < key)
                low = middle + 1;
            else
                high = middle;
        }
        found[q] = low;
    }
}

kernel void biquad(global const float *restrict in, global float *restrict out,
                   int samples)
{
    size_t first = get_global_id(0) * samples;
    float z1 = 0, z2 = 0;

    for (int t = 0; t < samples; t++) {
        float x = in[first + t];
        float y = 0.0675f * x + z1;

        z1 = 0.135f * x + 1.143f * y + z2;
        z2 = 0.0675f * x - 0.413f * y;
        out[first + t] = y;
    }
}

kernel void match_automaton(global const uchar *text,
                            global const ushort *transitions,
                            global int *matches, int length)
{
    int id = get_global_id(0), state = 0, count = 0;

    for (int i = 0; i < length; i++) {
        state = transitions[state * 64 + text[id * length + i]];
        if (state >= 500)
            count++;
    }
    matches[id] = count;
}

kernel void matvec_rows(global const float *a, global const float *x,
                        global float *y, int columns)
{
    int row = get_global_id(0);
    float sum = 0;

    for (int j = 0; j < columns; j++)
        sum += a[row * columns + j] * x[j];
    y[row] = sum;
}

kernel void heron_root(global const float *in, global float *out, int steps)
{
    float a = in[get_global_id(0)], x = a;

    for (int i = 0; i < steps; i++)
        x = 0.5f * (x + a / x);
    out[get_global_id(0)] = x;
}
