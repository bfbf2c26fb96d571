/* Kernels whose addresses or amounts of work depend on their data. */

/* A graph network's mean of the features of each vertex's neighbours. */
kernel void aggregate_neighbours(global const int *first_edge,
                                 global const int *neighbour,
                                 global const float *features,
                                 global float *out)
{
    int f = get_global_id(0), width = get_global_size(0), v = get_global_id(1);
    float sum = 0;

    for (int e = first_edge[v]; e < first_edge[v + 1]; e++)
        sum += features[neighbour[e] * width + f];
    out[v * width + f] = sum / (first_edge[v + 1] - first_edge[v]);
}

kernel void edge_attention(global const int *source, global const int *target,
                           global const float4 *queries,
                           global const float4 *keys, global float *score,
                           int quads)
{
    size_t e = get_global_id(0);
    float sum = 0;

    for (int k = 0; k < quads; k++)
        sum += dot(queries[source[e] * quads + k], keys[target[e] * quads + k]);
    score[e] = sum > 0 ? sum : 0.2f * sum;
}

/* Each vertex takes the commonest label among its neighbours. */
kernel void propagate_labels(global const int *first_edge,
                             global const int *neighbour,
                             global const int *label, global int *next)
{
    int v = get_global_id(0), best = label[v], most = 0,
        end = first_edge[v + 1];

    for (int e = first_edge[v]; e < end; e++) {
        int candidate = label[neighbour[e]], votes = 1;

        for (int other = e + 1; other < end; other++)
            votes += label[neighbour[other]] == candidate;
        if (votes > most) {
            most = votes;
            best = candidate;
        }
    }
    next[v] = best;
}

/* A round of k-core peeling: thin vertices go, and their neighbours learn it.
 */
kernel void peel_vertices(global const int *first_edge,
                          global const int *neighbour, global int *lost,
                          global int *removed, global int *removed_count, int k)
{
    int v = get_global_id(0);

    if (first_edge[v + 1] - first_edge[v] >= k)
        return;
    removed[atomic_inc(removed_count)] = v;
    for (int e = first_edge[v]; e < first_edge[v + 1]; e++)
        atomic_inc(&lost[neighbour[e]]);
}

/* Boruvka's step: the heaviest edge that leaves each component. */
kernel void heaviest_edges(global const int *from, global const int *to,
                           global const uint *weight,
                           global const int *component, global uint *heaviest)
{
    size_t e = get_global_id(0);
    int a = component[from[e]], b = component[to[e]];

    if (a != b) {
        atomic_max(&heaviest[a], weight[e]);
        atomic_max(&heaviest[b], weight[e]);
    }
}

/* Joins sales to customers and parts, and totals them by nation and brand. */
kernel void star_join(global const int *customer, global const int *part,
                      global const uint *revenue, global const uchar *nation_of,
                      global const uchar *brand_of, global uint *totals,
                      int nations_wanted)
{
    size_t row = get_global_id(0);
    int nation = nation_of[customer[row]];

    if (nation < nations_wanted)
        atomic_add(&totals[40 * nation + brand_of[part[row]]], revenue[row]);
}

/* Looks up dictionary-coded strings, and writes them in capitals. */
kernel void gather_strings(global const int *codes, global const int *start,
                           global const uchar *letters, global uchar *out,
                           global int *lengths)
{
    size_t row = get_global_id(0);
    int first = start[codes[row]], length = start[codes[row] + 1] - first;

    for (int k = 0; k < length; k++) {
        uchar c = letters[first + k];

        out[40 * row + k] = c >= 'a' && c <= 'z' ? c - 32 : c;
    }
    lengths[row] = length;
}

/* Updates a HyperLogLog sketch of each site's visitors. */
kernel void sketch_visitors(global const uint *visitor,
                            global const ushort *site, global uint *registers)
{
    size_t i = get_global_id(0);
    uint h = visitor[i] * 0x9e3779b1;

    h = (h ^ h >> 15) * 0x85ebca6b;
    h ^= h >> 13;
    atomic_max(&registers[4096 * site[i] + (h >> 20)],
               clz(h << 12 | 1 << 11) + 1);
}

/* The mean price of the quotes in a window before each trade. */
kernel void window_join(global const uint *trade_time, global const int *window,
                        global const uint *quote_time,
                        global const float *quote, global float *mean,
                        int quotes)
{
    size_t i = get_global_id(0);
    int low = 0, high = quotes, count = 0;
    float sum = 0;

    while (low < high) {
        int middle = (low + high) / 2;

        if (quote_time[middle] <= trade_time[i])
            low = middle + 1;
        else
            high = middle;
    }
    for (int q = low - 1; q >= 0 && trade_time[i] - quote_time[q] < window[i];
         q--, count++)
        sum += quote[q];
    mean[i] = count ? sum / count : NAN;
}

/* A multiresolution hash grid's features, by point and level. */
kernel void hash_grid_features(global const float *points,
                               global const float2 *tables,
                               global float2 *features, uint table_size)
{
    int i = get_global_id(0), level = get_global_id(1);
    float3 p = vload3(i, points) * (16 << level), t = p - floor(p);
    uint3 cell = convert_uint3(p);
    float2 sum = 0;

    for (uint k = 0; k < 8; k++) {
        uint3 side = {k & 1, k >> 1 & 1, k >> 2}, c = cell + side;
        float3 w = select(1 - t, t, side > 0);
        uint slot = (c.x ^ c.y * 2654435761u ^ c.z * 805459861u) % table_size;

        sum += w.x * w.y * w.z * tables[level * table_size + slot];
    }
    features[level * get_global_size(0) + i] = sum;
}

/* Max-pools each region of interest to 7x7 cells, in every channel. */
kernel void pool_regions(global const float *maps, global const float2 *corner,
                         global const float2 *size, global float *pooled,
                         int width, int height)
{
    int cell = get_global_id(0), channel = get_global_id(1),
        region = get_global_id(2);
    float2 step = size[region] / 7,
           from = corner[region] + step * (float2)(cell % 7, cell / 7);
    int2 low = convert_int2(from),
         high = min(convert_int2_rtp(from + step), (int2)(width, height));
    float most = 0;

    for (int y = low.y; y < high.y; y++)
        for (int x = low.x; x < high.x; x++)
            most = fmax(most, maps[(channel * height + y) * width + x]);
    pooled[(region * get_global_size(1) + channel) * 49 + cell] = most;
}

/* The histograms from which gradient boosting chooses a split. */
kernel void split_histograms(global const uchar *binned, global const int *rows,
                             global const int *gradient, global int *histograms,
                             int features)
{
    int row = rows[get_global_id(0)];

    for (int f = 0; f < features; f++) {
        int bin = 256 * f + binned[row * features + f];

        atomic_add(&histograms[2 * bin], gradient[row]);
        atomic_inc(&histograms[2 * bin + 1]);
    }
}

float edge_side(float2 a, float2 b, float2 p)
{
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

/* Draws small triangles into a depth buffer where larger is nearer. */
kernel void rasterize_triangles(global const float2 *origin,
                                global const float4 *edges,
                                global const uint *depth, global uint *nearest,
                                int width)
{
    size_t i = get_global_id(0);
    float2 a = origin[i], b = a + edges[i].lo, c = a + edges[i].hi;
    int2 low = convert_int2(fmin(a, fmin(b, c))),
         high = convert_int2(fmax(a, fmax(b, c)));

    if (edge_side(a, b, c) <= 0)
        return;
    for (int y = low.y; y <= high.y; y++)
        for (int x = low.x; x <= high.x; x++) {
            float2 p = {x + 0.5f, y + 0.5f};

            if (edge_side(a, b, p) >= 0 && edge_side(b, c, p) >= 0 &&
                edge_side(c, a, p) >= 0)
                atomic_max(&nearest[y * width + x], depth[i]);
        }
}

/* Counts the genomic intervals, sorted by start, that cover each position. */
kernel void stab_intervals(global const uint *start,
                           global const uint *positions,
                           global const uint *span, global int *covering,
                           int count, uint longest)
{
    uint position = positions[get_global_id(0)];
    int2 stack[24] = {{0, count}};
    int depth = 1, hits = 0;

    while (depth > 0) {
        int2 range = stack[--depth];
        int middle = (range.x + range.y) / 2;
        uint from = start[middle];

        hits += from <= position && position < from + span[middle];
        if (range.x < middle && from + longest > position)
            stack[depth++] = (int2)(range.x, middle);
        if (middle + 1 < range.y && from <= position)
            stack[depth++] = (int2)(middle + 1, range.y);
    }
    covering[get_global_id(0)] = hits;
}

/* Lists the cells that an isosurface crosses, with their triangle counts. */
kernel void find_surface_cells(global const float *volume,
                               constant uchar *triangles, global uint2 *cells,
                               global uint *cell_count, float level)
{
    int n = get_global_size(0) + 1;
    int i = (get_global_id(2) * n + get_global_id(1)) * n + get_global_id(0),
        corners = 0;

    for (int k = 0; k < 8; k++)
        corners |=
            (volume[i + (k & 1) + (k >> 1 & 1) * n + (k >> 2) * n * n] > level)
            << k;
    if (corners != 0 && corners != 255)
        cells[atomic_inc(cell_count)] = (uint2)(i, triangles[corners]);
}

/* Upwind transport on an unstructured mesh of cells with four faces. */
kernel void mesh_transport(global const int *neighbour,
                           global const float *outflow, global const double *in,
                           global double *out, int cells, double dt)
{
    int i = get_global_id(0);
    double leaving = 0;

    if (i >= cells)
        return;
    for (int face = 0; face < 4; face++) {
        float flow = outflow[face * cells + i];

        leaving += flow * (flow > 0 ? in[i] : in[neighbour[face * cells + i]]);
    }
    out[i] = in[i] - dt * leaving;
}

/* Neurons over their threshold send a spike along each of their synapses. */
kernel void deliver_spikes(global const float *voltage,
                           global const int *first_synapse,
                           global const int *target, global int *arrivals,
                           float threshold)
{
    int neuron = get_global_id(0);

    if (voltage[neuron] > threshold)
        for (int s = first_synapse[neuron]; s < first_synapse[neuron + 1]; s++)
            atomic_inc(&arrivals[target[s]]);
}

/* Predicts a radio telescope's visibilities from a grid, with a 7x7 window. */
kernel void degrid_visibilities(global const float2 *baselines,
                                global const float2 *grid,
                                global const float *window,
                                global float2 *visibility, int width)
{
    float2 uv = baselines[get_global_id(0)], sum = 0;
    int2 cell = convert_int2(uv), phase = convert_int2(16 * (uv - floor(uv)));

    for (int v = 0; v < 7; v++)
        for (int u = 0; u < 7; u++)
            sum += window[7 * phase.y + v] * window[7 * phase.x + u] *
                   grid[(cell.y + v - 3) * width + cell.x + u - 3];
    visibility[get_global_id(0)] = sum;
}

/* Each year's insured losses in 16 layers, from a table of simulated events. */
kernel void annual_losses(global const int *first_event,
                          global const int *event, global const float *losses,
                          global float *totals, float retention, float limit)
{
    int year = get_global_id(0);
    float16 sum = 0;

    for (int e = first_event[year]; e < first_event[year + 1]; e++)
        sum += clamp(vload16(event[e], losses) - retention, 0.0f, limit);
    vstore16(sum, year, totals);
}
