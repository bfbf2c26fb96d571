/* The kernels of rivals.c. */

float uniform_of(uint v)
{
    v = (v ^ v >> 16) * 0x7feb352du;
    v = (v ^ v >> 15) * 0x846ca68bu;
    return ((v ^ v >> 16) >> 8) * 0x1p-24f;
}

/* One colour of the chequerboard. */
kernel void metropolis(global float *spins, int turn, float beta)
{
    int y = get_global_id(1), n = get_global_size(1);
    int x = 2 * get_global_id(0) + ((y + turn) & 1), i = y * n + x;
    float field =
        spins[x ? i - 1 : i + n - 1] + spins[x < n - 1 ? i + 1 : y * n] +
        spins[y ? i - n : (n - 1) * n + x] + spins[y < n - 1 ? i + n : x];
    if (uniform_of(turn * n * n + i) < exp(-2 * beta * field * spins[i]))
        spins[i] = -spins[i];
}

/* Vectors are stored by dimension, and centres by cell. */
kernel void nearest_cell(global const float *vectors,
                         global const float *centres, global uint *cells,
                         int count)
{
    int i = get_global_id(0), n = get_global_size(0), nearest = 0;
    float own[64], least = INFINITY;
    for (int d = 0; d < 64; d++)
        own[d] = vectors[d * n + i];
    for (int c = 0; c < count; c++) {
        float sum = 0;
        for (int d = 0; d < 64; d++) {
            float gap = own[d] - centres[c * 64 + d];
            sum += gap * gap;
        }
        if (sum < least) {
            least = sum;
            nearest = c;
        }
    }
    cells[i] = nearest;
}

kernel void distances(global const float *vectors, constant float *query,
                      global float *out)
{
    int i = get_global_id(0), n = get_global_size(0);
    float sum = 0;
    for (int d = 0; d < 64; d++) {
        float gap = vectors[d * n + i] - query[d];
        sum += gap * gap;
    }
    out[i] = sum;
}

kernel void upwind(global const float *in, global float *out,
                   global const float *wind)
{
    int x = get_global_id(0), y = get_global_id(1), w = get_global_size(0);
    int i = y * w + x;
    out[i] = in[i] - wind[i] * (in[i] - in[x ? i - 1 : i + w - 1]) -
             0.1f * (in[i] - in[y ? i - w : i]);
}

/* NO, NO2, ozone and hydrocarbons. */
kernel void smog(global float4 *gases, global const float *light, int steps)
{
    int i = get_global_id(0);
    float4 c = gases[i];
    float sun = light[i];
    for (int s = 0; s < steps; s++) {
        float split = sun * c.y, titrated = 2 * c.x * c.z;
        float oxidized = 0.2f * sun * c.w * c.x / (0.1f + c.x);
        float net = split - titrated;
        c += 0.005f * (float4)(net - oxidized, oxidized - net, net, -oxidized);
    }
    gases[i] = c;
}
