/* Kernels with too little parallel work to hide their latencies. */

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
