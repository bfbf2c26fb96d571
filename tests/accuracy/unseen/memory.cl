/* Kernels limited by the bandwidth of memory. */

/* The feed-forward gate of a transformer. A row holds gates, then values. */
kernel void swiglu_half(global const half *in, global half *out, int width)
{
    int x = get_global_id(0), row = get_global_id(1);
    float gate = vload_half(2 * row * width + x, in);
    float value = vload_half((2 * row + 1) * width + x, in);

    vstore_half(value * gate / (1 + native_exp(-gate)), row * width + x, out);
}

/* Copies each key head for the query heads that share it. */
kernel void repeat_key_heads(global const uint4 *in, global uint4 *out,
                             int sharing)
{
    size_t i = get_global_id(0), length = get_global_size(0);
    size_t head = get_global_id(2) * get_global_size(1) + get_global_id(1);

    out[head * length + i] = in[head / sharing * length + i];
}

kernel void demosaic_bayer(global const ushort *raw, global uchar4 *rgba,
                           int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1), i = y * width + x;

    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1)
        return;
    int own = raw[i];
    int across = (raw[i - 1] + raw[i + 1]) / 2;
    int down = (raw[i - width] + raw[i + width]) / 2;
    int corners = (raw[i - width - 1] + raw[i - width + 1] +
                   raw[i + width - 1] + raw[i + width + 1]) /
                  4;
    int3 colour;

    if (y % 2 == 0)
        colour = x % 2 ? (int3)(across, own, down)
                       : (int3)(own, (across + down) / 2, corners);
    else
        colour = x % 2 ? (int3)(corners, (across + down) / 2, own)
                       : (int3)(down, own, across);
    rgba[i] = (uchar4)(convert_uchar3_sat(colour >> 4), 255);
}

kernel void advect_upwind(global const float *tracer, global const float *u,
                          global const float *v, global const float *w,
                          global float *next, float courant)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    int nx = get_global_size(0), ny = get_global_size(1),
        nz = get_global_size(2);
    int i = (z * ny + y) * nx + x;
    float c = tracer[i];

    if (x > 0 && y > 0 && z > 0 && x < nx - 1 && y < ny - 1 && z < nz - 1) {
        float dx = u[i] > 0 ? c - tracer[i - 1] : tracer[i + 1] - c;
        float dy = v[i] > 0 ? c - tracer[i - nx] : tracer[i + nx] - c;
        float dz = w[i] > 0 ? c - tracer[i - nx * ny] : tracer[i + nx * ny] - c;

        c -= courant * (u[i] * dx + v[i] * dy + w[i] * dz);
    }
    next[i] = c;
}

/* The projection step of a smoke solver on a periodic square. */
kernel void subtract_gradient(global const float *pressure,
                              global const float2 *velocity,
                              global const uchar *is_solid, global float2 *out,
                              int n)
{
    int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
    float2 gradient = {
        pressure[y * n + (x + 1) % n] - pressure[y * n + (x + n - 1) % n],
        pressure[(y + 1) % n * n + x] - pressure[(y + n - 1) % n * n + x]};

    out[i] = is_solid[i] ? (float2)0 : velocity[i] - 0.5f * gradient;
}

kernel void channels_last(global const float *in, global float *out,
                          int channels, int pixels)
{
    int pixel = get_global_id(0), channel = get_global_id(1),
        image = get_global_id(2);

    out[(image * pixels + pixel) * channels + channel] =
        in[(image * channels + channel) * pixels + pixel];
}

/* Calibrates a stack of detector frames. */
kernel void flat_field(global const ushort *frames, global const ushort *dark,
                       global const float *gain, global float *out)
{
    size_t pixel = get_global_id(0);
    size_t i = get_global_id(1) * get_global_size(0) + pixel;

    out[i] = (frames[i] - dark[pixel]) * gain[pixel];
}

/* A sum over the rows of a column store that pass three conditions. */
kernel void discounted_revenue(global const int *day,
                               global const float *discount,
                               global const int *quantity,
                               global const float *price, global float *partial,
                               int rows, int first_day)
{
    float sum = 0;

    for (int i = get_global_id(0); i < rows; i += get_global_size(0))
        if (day[i] >= first_day && day[i] < first_day + 365 &&
            discount[i] >= 0.05f && discount[i] <= 0.07f && quantity[i] < 24)
            sum += price[i] * discount[i];
    partial[get_global_id(0)] = sum;
}

kernel void mix_to_stereo(global const short *tracks, constant float2 *pan,
                          global float2 *mix, int track_count)
{
    int i = get_global_id(0), length = get_global_size(0);
    float2 sum = 0;

    for (int t = 0; t < track_count; t++)
        sum += pan[t] * (tracks[t * length + i] / 32768.0f);
    mix[i] = clamp(sum, -1.0f, 1.0f);
}

/* Radar pulse compression: each spectrum times the conjugate of the chirp's. */
kernel void matched_spectra(global const float2 *pulses,
                            global const float2 *chirp, global float2 *out,
                            int bins)
{
    int i = get_global_id(0);
    float2 a = pulses[i], b = chirp[i % bins];

    out[i] = (float2)(a.x * b.x + a.y * b.y, a.y * b.x - a.x * b.y);
}

kernel void quantize_rows(global const float4 *weights,
                          global const float *scale, global char4 *out)
{
    size_t row = get_global_id(1),
           i = row * get_global_size(0) + get_global_id(0);

    out[i] = convert_char4_sat_rte(weights[i] / scale[row]);
}

int reflect(int i, int n)
{
    return i < 0 ? -i : i >= n ? 2 * n - 2 - i : i;
}

kernel void reflection_pad(global const float *in, global float *out, int n,
                           int pad)
{
    int x = get_global_id(0), y = get_global_id(1), plane = get_global_id(2);
    int padded = n + 2 * pad;

    if (x < padded && y < padded)
        out[(plane * padded + y) * padded + x] =
            in[(plane * n + reflect(y - pad, n)) * n + reflect(x - pad, n)];
}

/* Keeps a running mean and variance of each pixel, and marks outliers. */
kernel void update_background(global const uchar4 *frame, global float4 *mean,
                              global float *variance, global uchar *is_moving,
                              float rate)
{
    size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    float4 change = convert_float4(frame[i]) - mean[i];
    float squared = dot(change.xyz, change.xyz);

    is_moving[i] = squared > 6.25f * variance[i] ? 255 : 0;
    mean[i] += rate * change;
    variance[i] += rate * (squared - variance[i]);
}

kernel void next_mip_level(read_only image2d_t fine,
                           write_only image2d_t coarse)
{
    const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE |
                              CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    int2 at = {get_global_id(0), get_global_id(1)};
    float4 sum = 0;

    for (int k = 0; k < 4; k++)
        sum += read_imagef(fine, nearest, 2 * at + (int2)(k & 1, k >> 1));
    write_imagef(coarse, at, sum / 4);
}

/* Rotates one qubit of a state vector about the x axis. */
kernel void rotate_qubit(global double2 *state, int qubit, double c, double s)
{
    uint i = get_global_id(0), bit = 1u << qubit;
    uint low = (i & ~(bit - 1)) << 1 | (i & (bit - 1));
    double2 a = state[low], b = state[low | bit];

    state[low] = c * a + s * (double2)(b.y, -b.x);
    state[low | bit] = c * b + s * (double2)(a.y, -a.x);
}

float2 turn(float2 z, float angle)
{
    float c = native_cos(angle), s = native_sin(angle);

    return (float2)(z.x * c - z.y * s, z.x * s + z.y * c);
}

/* One radix-4 pass of a long Fourier transform. */
kernel void stockham_pass(global const float2 *in, global float2 *out, int span)
{
    int i = get_global_id(0), quarter = get_global_size(0), k = i & (span - 1);
    float angle = -M_PI_F * k / (2 * span);
    float2 a = in[i], b = turn(in[i + quarter], angle);
    float2 c = turn(in[i + 2 * quarter], 2 * angle),
           d = turn(in[i + 3 * quarter], 3 * angle);
    float2 odd = (float2)(b.y - d.y, d.x - b.x);

    out += 4 * (i - k) + k;
    out[0] = a + c + b + d;
    out[span] = a - c + odd;
    out[2 * span] = a + c - b - d;
    out[3 * span] = a - c - odd;
}

typedef struct {
    long account;
    int instrument, quantity;
    double cost, fees, value, profit;
} position;

kernel void mark_to_market(global position *book, global const double *price,
                           int count)
{
    int i = get_global_id(0);

    if (i >= count)
        return;
    double value = book[i].quantity * price[book[i].instrument];

    book[i].value = value;
    book[i].profit = value - book[i].cost - book[i].fees;
}

/* Gathers the cells that the neighbours to the west and east will need. */
kernel void pack_halos(global const double *fields, global double *message,
                       int n, int depth)
{
    int y = get_global_id(0), z = get_global_id(1), field = get_global_id(2);
    global const double *row = fields + ((size_t)(field * n + z) * n + y) * n;

    for (int k = 0; k < depth; k++) {
        int slot = 2 * (field * depth + k);

        message[(slot * n + z) * n + y] = row[depth + k];
        message[((slot + 1) * n + z) * n + y] = row[n - 2 * depth + k];
    }
}

/* Integrates the weight of sea water down to the floor. Land has no levels. */
kernel void hydrostatic_pressure(global const double *temperature,
                                 global const double *salinity,
                                 global const int *levels,
                                 constant double *thickness,
                                 global double *pressure)
{
    int area = get_global_size(0) * get_global_size(1);
    int column = get_global_id(1) * get_global_size(0) + get_global_id(0);
    double above = 0;

    for (int k = 0; k < levels[column]; k++) {
        int i = k * area + column;
        double density =
            1027 - 0.17 * (temperature[i] - 10) + 0.78 * (salinity[i] - 35);
        double weight = 9.81 * density * thickness[k];

        pressure[i] = above + weight / 2;
        above += weight;
    }
}

/* The moving average of a network's weights. */
kernel void average_weights(global float *average, global const float *weights,
                            float decay)
{
    size_t i = get_global_id(0);

    average[i] = mix(weights[i], average[i], decay);
}
