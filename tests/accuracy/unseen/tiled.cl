/* Kernels that reuse tiles of their data in local memory or registers. */

/* A layer's weight gradient: transposed inputs times upstream gradients. */
kernel void weight_gradient(global const float *in,
                            global const float2 *upstream,
                            global float2 *gradient, int batch)
{
    local float a[16][16];
    local float2 b[16][16];
    int x = get_local_id(0), y = get_local_id(1);
    int inputs = get_global_size(1), pairs = get_global_size(0);
    float2 sum = 0;

    for (int first = 0; first < batch; first += 16) {
        a[y][x] = in[(first + y) * inputs + 16 * get_group_id(1) + x];
        b[y][x] = upstream[(first + y) * pairs + get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            sum += a[k][y] * b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    gradient[get_global_id(1) * pairs + get_global_id(0)] = sum;
}

/* Correlates standardized series. A work-item has 6x6 of a 96x96 tile. */
kernel void correlate_series(global const float *left,
                             global const float *right, global float *out,
                             int length)
{
    local float a[16][97], b[16][97];
    int x = get_local_id(0), y = get_local_id(1);
    int row = 96 * get_group_id(1), column = 96 * get_group_id(0);
    float sum[6][6] = {{0}};

    for (int first = 0; first < length; first += 16) {
        for (int r = y; r < 96; r += 16) {
            a[x][r] = left[(row + r) * length + first + x];
            b[x][r] = right[(column + r) * length + first + x];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            for (int i = 0; i < 6; i++)
                for (int j = 0; j < 6; j++)
                    sum[i][j] += a[k][y + 16 * i] * b[k][x + 16 * j];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 6; j++)
            out[(row + y + 16 * i) * 6 * get_global_size(0) + column + x +
                16 * j] = sum[i][j] / length;
}

/* The trailing update of a blocked LU factorization, for any size. */
kernel void schur_update(global const double *lower, global const double *upper,
                         global double *trailing, int n, int panel)
{
    local double a[16][16], b[16][16];
    int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0),
        row = get_global_id(1);
    double sum = 0;

    for (int first = 0; first < panel; first += 16) {
        a[y][x] =
            row < n && first + x < panel ? lower[row * panel + first + x] : 0;
        b[y][x] = column < n && first + y < panel
                      ? upper[(first + y) * n + column]
                      : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            sum += a[y][k] * b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < n && column < n)
        trailing[row * n + column] -= sum;
}

/* Four tokens times 4-bit weights, with a scale for every 128 inputs. */
kernel void int4_linear(global const uint *weights, global const float *scales,
                        global const float4 *in, global float4 *out, int inputs)
{
    local float4 tile[128];
    int column = get_global_id(0), outputs = get_global_size(0);
    float4 total = 0;

    for (int block = 0; block < inputs / 128; block++) {
        float4 sum = 0;

        tile[get_local_id(0)] = in[128 * block + get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int w = 0; w < 16; w++) {
            uint packed = weights[(16 * block + w) * outputs + column];

            for (int k = 0; k < 8; k++)
                sum +=
                    (float)((int)(packed >> 4 * k & 15) - 8) * tile[8 * w + k];
        }
        total += scales[block * outputs + column] * sum;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[column] = total;
}

/* Attention within windows of 64 tokens, with heads of 32 and a bias. */
kernel void window_attention(global const float4 *queries,
                             global const float4 *keys,
                             global const float4 *values,
                             global const float *bias, global float4 *out)
{
    local float4 k[512], v[512];
    int id = get_local_id(0), first = 512 * get_group_id(0);
    float4 q[8], sum[8];
    float top = -INFINITY, total = 0;

    for (int d = 0; d < 8; d++) {
        k[64 * d + id] = keys[first + 64 * d + id];
        v[64 * d + id] = values[first + 64 * d + id];
        q[d] = queries[first + 8 * id + d] * 0.17678f;
        sum[d] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < 64; j++) {
        float score = bias[64 * j + id];

        for (int d = 0; d < 8; d++)
            score += dot(q[d], k[8 * j + d]);
        float higher = fmax(top, score), fade = native_exp(top - higher),
              weight = native_exp(score - higher);

        for (int d = 0; d < 8; d++)
            sum[d] = fade * sum[d] + weight * v[8 * j + d];
        total = fade * total + weight;
        top = higher;
    }
    for (int d = 0; d < 8; d++)
        out[first + 8 * id + d] = sum[d] / total;
}

/* The first layer of a residual network: 7x7 filters with a stride of two.
 * A work-item makes eight of the 64 channels. */
kernel void stem_convolution(global const float *images,
                             global const float8 *filters, global float *out)
{
    local float patch[37][37];
    int x = get_local_id(0), y = get_local_id(1);
    int image = get_global_id(2) / 8, octet = get_global_id(2) % 8;
    float8 sum = 0;
    float channel[8];

    for (int c = 0; c < 3; c++) {
        global const float *from =
            images + ((3 * image + c) * 229 + 32 * get_group_id(1)) * 229 +
            32 * get_group_id(0);

        for (int i = 16 * y + x; i < 37 * 37; i += 256)
            patch[i / 37][i % 37] = from[i / 37 * 229 + i % 37];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int v = 0; v < 7; v++)
            for (int u = 0; u < 7; u++)
                sum += patch[2 * y + v][2 * x + u] *
                       filters[(3 * octet + c) * 49 + 7 * v + u];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    vstore8(fmax(sum, 0), 0, channel);
    for (int k = 0; k < 8; k++)
        out[((8 * get_global_id(2) + k) * 112 + get_global_id(1)) * 112 +
            get_global_id(0)] = channel[k];
}

/* A 2x2 transposed convolution that doubles the size of a feature map. */
kernel void upsample_convolution(global const float *in,
                                 global const float4 *filters,
                                 global float2 *out, int channels)
{
    local float4 weights[128];
    int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0),
        made = get_global_id(2);
    float4 sum = 0;

    for (int c = get_local_id(1) * 16 + get_local_id(0); c < channels; c += 128)
        weights[c] = filters[made * channels + c];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int c = 0; c < channels; c++)
        sum += in[(c * n + y) * n + x] * weights[c];
    out[2 * (made * n + y) * n + x] = sum.lo;
    out[(2 * (made * n + y) + 1) * n + x] = sum.hi;
}

/* Optical flow's matching costs for shifts of up to four pixels each way. */
kernel void flow_cost_volume(global const float *first,
                             global const float *second, global float *costs,
                             int channels)
{
    local float tile[12][40];
    int x = get_local_id(0), y = get_local_id(1), width = get_global_size(0),
        height = get_global_size(1);
    int pixel = get_global_id(1) * width + get_global_id(0);
    float sum[81] = {0};

    for (int c = 0; c < channels; c++) {
        float own = first[c * width * height + pixel];

        for (int v = y; v < 12; v += 4)
            for (int u = x; u < 40; u += 32)
                tile[v][u] =
                    second[(c * (height + 8) + 4 * get_group_id(1) + v) *
                               (width + 8) +
                           32 * get_group_id(0) + u];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int k = 0; k < 81; k++)
            sum[k] += own * tile[y + k / 9][x + k % 9];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll
    for (int k = 0; k < 81; k++)
        costs[k * width * height + pixel] = sum[k] / channels;
}

/* Structural similarity under a separable window of 11x11. */
kernel void ssim_map(global const uchar *left, global const uchar *right,
                     constant float *window, global float *similarity)
{
    local float2 pixels[26][26];
    local float4 rows[26][16];
    int x = get_local_id(0), y = get_local_id(1),
        stride = get_global_size(0) + 10;
    int corner = 16 * (get_group_id(1) * stride + get_group_id(0));
    float4 m = 0;

    for (int v = y; v < 26; v += 16)
        for (int u = x; u < 26; u += 16)
            pixels[v][u] = (float2)(left[corner + v * stride + u],
                                    right[corner + v * stride + u]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int v = y; v < 26; v += 16) {
        float4 sum = 0;

        for (int k = 0; k < 11; k++) {
            float2 p = pixels[v][x + k];

            sum += window[k] * (float4)(p, dot(p, p), p.x * p.y);
        }
        rows[v][x] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 11; k++)
        m += window[k] * rows[y + k][x];
    float product = m.x * m.y, squares = dot(m.xy, m.xy);

    similarity[get_global_id(1) * get_global_size(0) + get_global_id(0)] =
        (2 * product + 6.5f) * (2 * (m.w - product) + 58.5f) /
        ((squares + 6.5f) * (m.z - squares + 58.5f));
}

/* Each pixel takes the mean of the calmest of its four 5x5 quadrants. */
kernel void kuwahara_paint(read_only image2d_t in, write_only image2d_t out)
{
    const sampler_t edge = CLK_NORMALIZED_COORDS_FALSE |
                           CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    local float4 tile[16][40];
    int x = get_local_id(0), y = get_local_id(1);
    int2 at = {get_global_id(0), get_global_id(1)};
    float4 best = 0;
    float least = INFINITY;

    for (int v = y; v < 16; v += 8)
        for (int u = x; u < 40; u += 32)
            tile[v][u] =
                read_imagef(in, edge, at + (int2)(u - x - 4, v - y - 4));
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int q = 0; q < 4; q++) {
        float4 sum = 0;
        float squares = 0;

        for (int v = 0; v < 5; v++)
            for (int u = 0; u < 5; u++) {
                float4 c = tile[y + q / 2 * 4 + v][x + q % 2 * 4 + u];

                sum += c;
                squares += dot(c, c);
            }
        float spread = squares - dot(sum, sum) / 25;

        if (spread < least) {
            least = spread;
            best = sum / 25;
        }
    }
    write_imagef(out, at, best);
}

/* Filters complex samples, and keeps one in every `factor`. */
kernel void decimating_fir(global const float2 *in, constant float *taps,
                           global float2 *out, local float2 *span,
                           int tap_count, int factor)
{
    int id = get_local_id(0), size = get_local_size(0);
    float2 sum = 0;

    for (int i = id; i < size * factor + tap_count; i += size)
        span[i] = in[get_group_id(0) * size * factor + i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < tap_count; k++)
        sum += taps[k] * span[id * factor + k];
    out[get_global_id(0)] = sum;
}

/* Sums a pulsar search's channels along eight trial delays per work-item. */
kernel void dedisperse(global const uchar *samples, global const int *delays,
                       global float *out, int channels, int length)
{
    local int shift[64][32];
    int t = get_global_id(0), y = get_local_id(1),
        trials = 8 * get_global_size(1);
    int sum[8] = {0};

    for (int first = 0; first < channels; first += 64) {
        for (int i = 64 * y + get_local_id(0); i < 64 * 32; i += 256)
            shift[i / 32][i % 32] = delays[(first + i / 32) * trials +
                                           32 * get_group_id(1) + i % 32];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int c = 0; c < 64; c++)
            for (int k = 0; k < 8; k++)
                sum[k] +=
                    samples[(first + c) * length + t + shift[c][8 * y + k]];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int k = 0; k < 8; k++)
        out[(8 * get_global_id(1) + k) * get_global_size(0) + t] = sum[k];
}

/* The eight nearest references to each query, in 16 dimensions. */
kernel void nearest_eight(global const float16 *queries,
                          global const float16 *references, global int *nearest,
                          int count)
{
    local float16 tile[128];
    float16 own = queries[get_global_id(0)];
    float best[8];
    int index[8] = {0};

    for (int k = 0; k < 8; k++)
        best[k] = INFINITY;
    for (int first = 0; first < count; first += 128) {
        tile[get_local_id(0)] = references[first + get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < 128; j++) {
            float16 d = own - tile[j];
            float squared = dot(d.s0123, d.s0123) + dot(d.s4567, d.s4567) +
                            dot(d.s89ab, d.s89ab) + dot(d.scdef, d.scdef);
            int k = 7;

            if (squared >= best[7])
                continue;
            for (; k > 0 && best[k - 1] > squared; k--) {
                best[k] = best[k - 1];
                index[k] = index[k - 1];
            }
            best[k] = squared;
            index[k] = first + j;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int k = 0; k < 8; k++)
        nearest[8 * get_global_id(0) + k] = index[k];
}

/* A join on two inequalities by nested loops, split four ways. */
kernel void band_join_counts(global const int2 *left, global const int2 *right,
                             global int *matches, int share, int band)
{
    local int2 tile[256];
    int2 own = left[get_global_id(0)];
    int count = 0;

    for (int first = 0; first < share; first += 256) {
        tile[get_local_id(0)] =
            right[get_global_id(1) * share + first + get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < 256; j++)
            count += abs_diff(own.x, tile[j].x) <= band && own.y < tile[j].y;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    matches[get_global_id(1) * get_global_size(0) + get_global_id(0)] = count;
}

/* The product of two bit matrices: who is two steps from whom. */
kernel void two_hop_reach(global const uint *left, global const uint *right,
                          global uint *reach, int words)
{
    local uint rows[32][32];
    int x = get_local_id(0), word = get_global_id(0), row = get_global_id(1);
    uint found = 0;

    for (int w = 0; w < words; w++) {
        uint steps = left[row * words + w];

        for (int r = get_local_id(1); r < 32; r += 8)
            rows[r][x] = right[(32 * w + r) * words + word];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int r = 0; r < 32; r++)
            if (steps >> r & 1)
                found |= rows[r][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    reach[row * words + word] = found;
}

/* Two Jacobi sweeps at once. The 24x24 middle of a 28x28 tile stays valid. */
kernel void jacobi_twice(global const float *in, global const float *source,
                         global float *out, int n)
{
    local float tile[2][28][28];
    int x = get_local_id(0), y = get_local_id(1);
    int column = 24 * get_group_id(0) + x - 2,
        row = 24 * get_group_id(1) + y - 2;
    int i = clamp(row, 0, n - 1) * n + clamp(column, 0, n - 1),
        margin = min(min(x, 27 - x), min(y, 27 - y));
    float value = in[i], forcing = source[i];

    for (int sweep = 0; sweep < 2; sweep++) {
        tile[sweep][y][x] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (margin > sweep)
            value = (tile[sweep][y][x - 1] + tile[sweep][y][x + 1] +
                     tile[sweep][y - 1][x] + tile[sweep][y + 1][x] + forcing) /
                    4;
    }
    if (margin >= 2)
        out[i] = value;
}

/* A seismic time step that marches in depth, with the column in registers. */
kernel void march_wavefield(global const float *now, global const float *speed,
                            global float *other, constant float *weights,
                            int depth)
{
    local float tile[24][40];
    int x = get_local_id(0) + 4, y = get_local_id(1) + 4;
    int row = get_global_size(0) + 8, plane = row * (get_global_size(1) + 8);
    int i = 4 * plane + (get_global_id(1) + 4) * row + get_global_id(0) + 4;
    float column[9];

    for (int k = 1; k < 9; k++)
        column[k] = now[i + (k - 5) * plane];
    for (int z = 0; z < depth; z++, i += plane) {
        for (int k = 0; k < 8; k++)
            column[k] = column[k + 1];
        column[8] = now[i + 4 * plane];
        barrier(CLK_LOCAL_MEM_FENCE);
        tile[y][x] = column[4];
        if (x < 8) {
            tile[y][x - 4] = now[i - 4];
            tile[y][x + 32] = now[i + 32];
        }
        if (y < 8) {
            tile[y - 4][x] = now[i - 4 * row];
            tile[y + 16][x] = now[i + 16 * row];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        float sum = 3 * weights[0] * column[4];

        for (int k = 1; k <= 4; k++)
            sum +=
                weights[k] * (column[4 - k] + column[4 + k] + tile[y][x - k] +
                              tile[y][x + k] + tile[y - k][x] + tile[y + k][x]);
        other[i] = 2 * column[4] - other[i] + speed[i] * sum;
    }
}

/* Swaps the first and last axes of a tensor, as between Fourier passes. */
kernel void swap_outer_axes(global const double *in, global double *out)
{
    local double tile[32][33];
    int x = get_local_id(0), n = get_global_size(0);
    int middle = get_global_id(2), middles = get_global_size(2);
    int a = 32 * get_group_id(0), b = 32 * get_group_id(1);

    for (int y = get_local_id(1); y < 32; y += 8)
        tile[y][x] = in[((b + y) * middles + middle) * n + a + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int y = get_local_id(1); y < 32; y += 8)
        out[((a + y) * middles + middle) * n + b + x] = tile[x][y];
}

/* A share of each window's best correlation with others of 64 samples. */
kernel void matrix_profile(global const float *series, global const float *mean,
                           global const float *inverse_norm, global float *best,
                           int share)
{
    local float own[128], other[128];
    int id = get_local_id(0), i = get_global_id(0),
        start = get_global_id(1) * share;
    float most = -1;

    own[id] = series[i];
    own[64 + id] = series[i + 64];
    for (int first = start; first < start + share; first += 64) {
        barrier(CLK_LOCAL_MEM_FENCE);
        other[id] = series[first + id];
        other[64 + id] = series[first + 64 + id];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < 64; j++) {
            float sum = -64 * mean[i] * mean[first + j];

            for (int k = 0; k < 64; k++)
                sum += own[id + k] * other[j + k];
            if (abs(first + j - i) > 16)
                most =
                    fmax(most, sum * inverse_norm[i] * inverse_norm[first + j]);
        }
    }
    best[get_global_id(1) * get_global_size(0) + i] = most;
}

/* Each scenario's value of a book of positions that are quadratic in a mix of
 * 32 risk factors. */
kernel void delta_gamma_values(global const float *shocks,
                               global const float *loadings,
                               global const float *gamma, global float *values,
                               int positions)
{
    local float tile[32][32];
    int scenario = get_global_id(0), start = get_global_id(1) * positions;
    float shock[32], value = 0;

    for (int f = 0; f < 32; f++)
        shock[f] = shocks[f * get_global_size(0) + scenario];
    for (int first = start; first < start + positions; first += 32) {
        for (int i = get_local_id(0); i < 1024; i += get_local_size(0))
            tile[i / 32][i % 32] = loadings[32 * first + i];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int p = 0; p < 32; p++) {
            float move = 0;

            for (int f = 0; f < 32; f++)
                move += tile[p][f] * shock[f];
            value += move + gamma[first + p] * move * move / 2;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    values[get_global_id(1) * get_global_size(0) + scenario] = value;
}
