/* Kernels limited by chains of dependent operations. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void holt_smoothing(global const float *series, global float *forecast,
                           int length, float alpha, float beta)
{
    int id = get_global_id(0), n = get_global_size(0);
    float level = series[id], trend = 0;

    for (int t = 1; t < length; t++) {
        float next = mix(level + trend, series[t * n + id], alpha);

        trend = mix(trend, next - level, beta);
        level = next;
        forecast[t * n + id] = level + trend;
    }
}

kernel void trie_descent(global const int *children, global const uchar *text,
                         global const int *is_word, global int *matches,
                         int length)
{
    int id = get_global_id(0), node = 0, found = 0;

    for (int i = 0; i < length; i++) {
        node = children[8 * node + text[id * length + i]];
        found += is_word[node];
    }
    matches[id] = found;
}

kernel void prefix_decode(global const uint *streams,
                          global const uchar *lengths,
                          global const uchar *symbols, global uchar *out,
                          int words, int count)
{
    int id = get_global_id(0), held = 0;
    global const uint *in = streams + id * words;
    ulong window = 0;

    for (int i = 0; i < count; i++) {
        if (held < 10) {
            window |= (ulong)*in++ << held;
            held += 32;
        }
        int code = window & 1023, length = lengths[code];

        out[id * count + i] = symbols[code];
        window >>= length;
        held -= length;
    }
}

/* Eigenvalues of a tridiagonal matrix, by counting Sturm sign changes. */
kernel void sturm_bisection(global const double *diagonal,
                            global const double *off, global double *values,
                            int n, int steps)
{
    int id = get_global_id(0), wanted = id % n;
    double low = -3, high = 3, shift = 0.01 * (id / n);

    for (int s = 0; s < steps; s++) {
        double middle = (low + high) / 2, q = 1;
        int below = 0;

        for (int i = 0; i < n; i++) {
            q = diagonal[i] + shift - middle - (i ? off[i] * off[i] / q : 0);
            below += q < 0;
        }
        if (below > wanted)
            high = middle;
        else
            low = middle;
    }
    values[id] = (low + high) / 2;
}

/* Lindley's recurrence for the waiting time at a single server. */
kernel void queue_waits(global const float *gaps, global const float *services,
                        global float *mean, int customers)
{
    int id = get_global_id(0), n = get_global_size(0);
    float wait = 0, total = 0;

    for (int c = 0; c < customers; c++) {
        wait = fmax(0.0f, wait + services[c * n + id] - gaps[c * n + id]);
        total += wait;
    }
    mean[id] = total / customers;
}

kernel void knapsack_tables(global const int *weights, global const int *values,
                            global int *best, int items, int capacity)
{
    int id = get_global_id(0), n = get_global_size(0);

    for (int c = 0; c < capacity + 1; c++)
        best[c * n + id] = 0;
    for (int i = 0; i < items; i++) {
        int w = weights[i * n + id], v = values[i * n + id];

        for (int c = capacity; c >= w; c--)
            best[c * n + id] =
                max(best[c * n + id], best[(c - w) * n + id] + v);
    }
}

kernel void goertzel_bins(global const float *samples,
                          global const float *coefficients, global float *power,
                          int n)
{
    int id = get_global_id(0);
    float c = coefficients[id], a = 0, b = 0;

    for (int i = 0; i < n; i++) {
        float next = samples[i] + c * a - b;

        b = a;
        a = next;
    }
    power[id] = a * a + b * b - c * a * b;
}

kernel void merge_pairs(global const int *left, global const int *right,
                        global int *out, int length, int pitch)
{
    int id = get_global_id(0), i = 0, j = 0;
    global const int *a = left + id * pitch, *b = right + id * pitch;
    int first_a = a[0], first_b = b[0];

    for (int k = 0; k < 2 * length; k++) {
        if (j == length || (i < length && a[i] - first_a <= b[j] - first_b))
            out[id * 2 * length + k] = a[i++] - first_a;
        else
            out[id * 2 * length + k] = b[j++] - first_b;
    }
}

kernel void metropolis_chain(global const uint *seeds, global float *mean,
                             int steps, float stride)
{
    uint state = seeds[get_global_id(0)];
    float x = 0, energy = 1, sum = 0;

    for (int s = 0; s < steps; s++) {
        state = state * 1664525 + 1013904223;
        float y = x + stride * (state * 0x1p-31f - 1);
        float proposed = (y * y - 1) * (y * y - 1);

        state = state * 1664525 + 1013904223;
        if (state * 0x1p-32f < exp(energy - proposed)) {
            x = y;
            energy = proposed;
        }
        sum += x * x;
    }
    mean[get_global_id(0)] = sum / steps;
}

kernel void rc4_streams(global const uchar *keys, global const uchar *in,
                        global uchar *out, int length)
{
    int id = get_global_id(0);
    uchar s[256], i = 0, j = 0;

    for (int k = 0; k < 256; k++)
        s[k] = k;
    for (int k = 0; k < 256; k++) {
        uchar t = s[k];

        j += t + keys[16 * id + k % 16];
        s[k] = s[j];
        s[j] = t;
    }
    j = 0;
    for (int k = 0; k < length; k++) {
        uchar t = s[++i];

        j += t;
        s[i] = s[j];
        s[j] = t;
        out[id * length + k] = in[id * length + k] ^ s[(uchar)(s[i] + t)];
    }
}

kernel void trace_back(global const uchar *choices, global const uchar *last,
                       global uchar *path, int steps)
{
    int id = get_global_id(0), n = get_global_size(0), state = last[id];

    for (int t = steps - 1; t >= 0; t--) {
        path[t * n + id] = state;
        state = choices[(id * steps + t) * 64 + state];
    }
}

/* Error diffusion along each row. */
kernel void dither_rows(global const uchar *in, global uchar *out, int width)
{
    int first = get_global_id(0) * width, error = 0;

    for (int x = 0; x < width; x++) {
        int v = in[first + x] + error, level = v > 127 ? 255 : 0;

        out[first + x] = level;
        error = (v - level) * 7 / 8;
    }
}

kernel void bounding_boxes(global const float2 *points, global float4 *boxes,
                           int n)
{
    float2 low = INFINITY, high = -INFINITY;

    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        low = fmin(low, points[i]);
        high = fmax(high, points[i]);
    }
    boxes[get_global_id(0)] = (float4)(low, high);
}
