/* Kernels with few work-items or long chains of dependent steps. */

uint next_random(uint *state)
{
    *state = *state * 747796405u + 2891336453u;
    uint word = (*state >> ((*state >> 28) + 4) ^ *state) * 277803737u;

    return word >> 22 ^ word;
}

float next_fraction(uint *state)
{
    return ((next_random(state) >> 8) + 1) * 0x1p-24f;
}

/* Scores each pair of parameters against ten years of daily returns. */
kernel void garch_likelihood(global const float *returns,
                             global const float *alpha,
                             global const float *beta, global float *score,
                             int days)
{
    int i = get_global_id(0);
    float a = alpha[i], b = beta[i], variance = 3e-4f, sum = 0;
    float omega = variance * (1 - a - b);

    for (int t = 0; t < days; t++) {
        float squared = returns[t] * returns[t];

        sum -= log(variance) + squared / variance;
        variance = omega + a * squared + b * variance;
    }
    score[i] = sum / 2;
}

kernel void max_drawdown(global const float *returns, global float *deepest,
                         global int *longest, int days)
{
    int fund = get_global_id(0), under = 0, most = 0;
    float wealth = 1, peak = 1, worst = 0;

    for (int t = 0; t < days; t++) {
        wealth *= 1 + returns[fund * days + t];
        if (wealth >= peak) {
            peak = wealth;
            under = 0;
        } else {
            worst = fmax(worst, 1 - wealth / peak);
            most = max(most, ++under);
        }
    }
    deepest[fund] = worst;
    longest[fund] = most;
}

/* Recovers the carrier of each channel. */
kernel void costas_loop(global const float2 *in, global float2 *out, int length,
                        float phase_gain, float frequency_gain)
{
    int channel = get_global_id(0), channels = get_global_size(0);
    float phase = 0, frequency = 0;

    for (int t = 0; t < length; t++) {
        float c, s = sincos(phase, &c);
        float2 z = in[t * channels + channel];
        float2 turned = {z.x * c + z.y * s, z.y * c - z.x * s};
        float error = turned.x * turned.y;

        out[t * channels + channel] = turned;
        frequency += frequency_gain * error;
        phase += frequency + phase_gain * error;
        if (fabs(phase) > M_PI_F)
            phase -= copysign(2 * M_PI_F, phase);
    }
}

kernel void limit_audio(global const float *restrict in,
                        global float *restrict out, int length, float attack,
                        float release, float ceiling)
{
    int start = get_global_id(0) * length;
    float envelope = 0;

    for (int t = start; t < start + length; t++) {
        float level = fabs(in[t]);

        envelope += (level > envelope ? attack : release) * (level - envelope);
        out[t] = envelope > ceiling ? in[t] * ceiling / envelope : in[t];
    }
}

/* Counts the separators outside quotes in each chunk of a CSV file. */
kernel void count_csv_fields(global const uchar *text, global int *fields,
                             global int *lines, int chunk)
{
    int i = get_global_id(0), commas = 0, breaks = 0;
    bool is_quoted = false;

    for (int at = i * chunk; at < (i + 1) * chunk; at++) {
        uchar c = text[at];

        if (c == '\\')
            at++;
        else if (c == '"')
            is_quoted = !is_quoted;
        else if (!is_quoted && c == ',')
            commas++;
        else if (!is_quoted && c == '\n')
            breaks++;
    }
    fields[i] = commas + breaks;
    lines[i] = breaks;
}

kernel void levenshtein_pairs(global const uchar *left,
                              global const uchar *right,
                              global const int *left_length,
                              global const int *right_length, global int *edits)
{
    int pair = get_global_id(0), m = left_length[pair], n = right_length[pair];
    int row[64];

    for (int j = 0; j <= n; j++)
        row[j] = j;
    for (int i = 1; i <= m; i++) {
        uchar c = left[64 * pair + i - 1];
        int diagonal = row[0];

        row[0] = i;
        for (int j = 1; j <= n; j++) {
            int replace = diagonal + (c != right[64 * pair + j - 1]);

            diagonal = row[j];
            row[j] = min(replace, min(row[j], row[j - 1]) + 1);
        }
    }
    edits[pair] = row[n];
}

/* Gillespie's simulation of the making and decay of RNA and protein. */
kernel void gene_expression(global const uint *seeds, global int2 *counts,
                            float transcribe, float degrade, float translate,
                            float dilute, float duration)
{
    uint state = seeds[get_global_id(0)];
    int rna = 0, protein = 0;

    for (float t = 0; t < duration;) {
        float a = transcribe, b = a + degrade * rna, c = b + translate * rna;
        float total = c + dilute * protein,
              pick = total * next_fraction(&state);

        t -= log(next_fraction(&state)) / total;
        if (pick <= a)
            rna++;
        else if (pick <= b)
            rna--;
        else if (pick <= c)
            protein++;
        else
            protein--;
    }
    counts[get_global_id(0)] = (int2)(rna, protein);
}

/* Snow, soil and ground water of each catchment, day by day. */
kernel void catchment_runoff(global const float *rain,
                             global const float *warmth,
                             global const float *capacity, global float *runoff,
                             int days)
{
    int basin = get_global_id(0), basins = get_global_size(0);
    float snow = 0, soil = 50, ground = 10, full = capacity[basin];

    for (int t = 0; t < days; t++) {
        int i = t * basins + basin;
        float water = 0;

        if (warmth[i] < 0) {
            snow += rain[i];
        } else {
            float melt = fmin(snow, 3 * warmth[i]);

            snow -= melt;
            water = rain[i] + melt;
        }
        float wetness = fmin(soil / full, 1),
              drained = water * wetness * wetness;

        soil += water - drained - 0.15f * fmax(warmth[i], 0) * wetness;
        ground = 0.95f * (ground + drained);
        runoff[i] = ground / 19;
    }
}

/* A least-mean-squares filter of 16 taps for each call. */
kernel void cancel_echo(global const float *far_end,
                        global const float *microphone, global float *clean,
                        int length, float rate)
{
    int call = get_global_id(0), calls = get_global_size(0);
    float weight[16] = {0}, past[16] = {0};

    for (int t = 0; t < length; t++) {
        float error = microphone[t * calls + call];

        for (int k = 15; k > 0; k--)
            past[k] = past[k - 1];
        past[0] = far_end[t * calls + call];
        for (int k = 0; k < 16; k++)
            error -= weight[k] * past[k];
        for (int k = 0; k < 16; k++)
            weight[k] += rate * error * past[k];
        clean[t * calls + call] = error;
    }
}

kernel void interpolation_search(global const uint *keys,
                                 global const uint *queries, global int *found,
                                 int key_count, int query_count)
{
    for (int q = get_global_id(0); q < query_count; q += get_global_size(0)) {
        uint key = queries[q];
        int low = 0, high = key_count - 1, place = -1;

        while (low < high && key >= keys[low] && key <= keys[high]) {
            int probe = low + (ulong)(key - keys[low]) * (high - low) /
                                  (keys[high] - keys[low]);

            if (keys[probe] == key) {
                place = probe;
                break;
            }
            if (keys[probe] < key)
                low = probe + 1;
            else
                high = probe - 1;
        }
        found[q] = low == high && keys[low] == key ? low : place;
    }
}

/* Numbers each user's visits: a long pause begins a new one. */
kernel void sessionize_clicks(global const int *first_click,
                              global const uint *seconds, global int *visit,
                              uint pause)
{
    int user = get_global_id(0), number = 0;

    visit[first_click[user]] = 0;
    for (int i = first_click[user] + 1; i < first_click[user + 1]; i++) {
        if (seconds[i] - seconds[i - 1] > pause)
            number++;
        visit[i] = number;
    }
}

/* Generalized advantage estimation, backwards through each rollout. */
kernel void estimate_advantages(global const float *reward,
                                global const float *value,
                                global const uchar *is_done,
                                global float *advantage, int steps, float gamma,
                                float lambda)
{
    int world = get_global_id(0), worlds = get_global_size(0);
    float running = 0;

    for (int t = steps - 1; t >= 0; t--) {
        int i = t * worlds + world;
        float discount = is_done[i] ? 0 : gamma;

        running = reward[i] + discount * value[i + worlds] - value[i] +
                  discount * lambda * running;
        advantage[i] = running;
    }
}

/* Non-maximum suppression. A group takes an image's boxes, best first. */
kernel void suppress_boxes(global const float2 *corner,
                           global const float2 *size, global int *is_dropped,
                           int count, float limit)
{
    int first = get_group_id(0) * count, end = first + count;

    for (int i = first; i < end; i++) {
        if (!is_dropped[i])
            for (int j = i + 1 + get_local_id(0); j < end;
                 j += get_local_size(0)) {
                float2 common =
                    fmax(fmin(corner[i] + size[i], corner[j] + size[j]) -
                             fmax(corner[i], corner[j]),
                         0);
                float both = common.x * common.y;

                if (both > limit * (size[i].x * size[i].y +
                                    size[j].x * size[j].y - both))
                    is_dropped[j] = 1;
            }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

/* Asymmetric numeral systems, with tables indexed by a 12-bit slot. */
kernel void rans_decode(global const ushort *words, global const uchar *symbol,
                        global const ushort *frequency,
                        global const ushort *bias, global uchar *out,
                        int length)
{
    int stream = get_global_id(0), at = stream * (length + 2) + 2;
    uint state = (uint)words[at - 2] << 16 | words[at - 1] | 1 << 16;

    for (int i = 0; i < length; i++) {
        uint slot = state & 4095;

        out[stream * length + i] = symbol[slot];
        state = frequency[slot] * (state >> 12) + bias[slot];
        if (state < 1 << 16)
            state = state << 16 | words[at++];
    }
}

/* Cyclic coordinate descent for a flat arm of eight unit links. */
kernel void reach_targets(global const float2 *targets, global float *angles,
                          int sweeps, float tolerance)
{
    int arm = get_global_id(0);
    float2 target = targets[arm], joint[9];

    for (int k = 0; k < 9; k++)
        joint[k] = (float2)(k, 0);
    for (int sweep = 0;
         sweep < sweeps && distance(joint[8], target) > tolerance; sweep++)
        for (int k = 7; k >= 0; k--) {
            float2 from = normalize(joint[8] - joint[k]),
                   to = normalize(target - joint[k]);
            float c = dot(from, to), s = from.x * to.y - from.y * to.x;

            for (int j = k + 1; j < 9; j++) {
                float2 d = joint[j] - joint[k];

                joint[j] =
                    joint[k] + (float2)(c * d.x - s * d.y, s * d.x + c * d.y);
            }
        }
    for (int k = 0; k < 8; k++)
        angles[8 * arm + k] =
            atan2(joint[k + 1].y - joint[k].y, joint[k + 1].x - joint[k].x);
}

kernel void bias_gradient(global const float *gradient, global float *out,
                          int tokens, int width)
{
    int feature = get_global_id(0);
    float sum = 0;

    for (int t = 0; t < tokens; t++)
        sum += gradient[t * width + feature];
    out[feature] = sum;
}

/* The size of each page after a greedy LZ77 pass with a hash table. */
kernel void lz_page_sizes(global const uchar *pages, global ushort *tables,
                          global int *sizes, int length)
{
    global const uchar *page = pages + get_global_id(0) * length;
    global ushort *last_seen = tables + get_global_id(0) * 4096;
    int at = 1, size = 1;

    while (at + 4 <= length) {
        uint hash = as_uint(vload4(0, page + at)) * 2654435761u >> 20;
        int earlier = last_seen[hash], run = 0;

        last_seen[hash] = at;
        while (at + run < length && page[earlier + run] == page[at + run])
            run++;
        size += run >= 4 ? 3 : 1;
        at += run >= 4 ? run : 1;
    }
    sizes[get_global_id(0)] = size + length - at;
}

/* Projected Gauss-Seidel for each island of 32 bodies. The w of a normal is
 * the speed at which the contact should open. */
kernel void solve_contacts(global const int2 *pairs,
                           global const float4 *normals,
                           global float4 *velocities, global float *impulse,
                           int contacts, int sweeps)
{
    int island = get_global_id(0);
    global float4 *velocity = velocities + 32 * island;

    for (int sweep = 0; sweep < sweeps; sweep++)
        for (int c = island * contacts; c < (island + 1) * contacts; c++) {
            int2 pair = pairs[c];
            float4 normal = (float4)(normals[c].xyz, 0);
            float opening = dot(velocity[pair.y] - velocity[pair.x], normal);
            float change = fmax((normals[c].w - opening) / 2, -impulse[c]);

            impulse[c] += change;
            velocity[pair.x] -= change * normal;
            velocity[pair.y] += change * normal;
        }
}

/* Each ant builds a tour, choosing cities in proportion to their appeal. */
kernel void ant_tours(global const float *appeal, global const uint *seeds,
                      global uchar *tours, int cities)
{
    uint state = seeds[get_global_id(0)];
    uchar left[128];
    int here = 0;

    for (int k = 0; k < cities - 1; k++)
        left[k] = k + 1;
    for (int count = cities - 1; count > 0; count--) {
        float total = 0;
        int pick = 0;

        for (int k = 0; k < count; k++)
            total += appeal[here * cities + left[k]];
        total *= next_fraction(&state);
        while (pick < count - 1 &&
               (total -= appeal[here * cities + left[pick]]) > 0)
            pick++;
        here = left[pick];
        left[pick] = left[count - 1];
        tours[get_global_id(0) * cities + cities - count] = here;
    }
}

/* Follows a river network from each gauge to the sea. */
kernel void distance_to_outlet(global const int *step_downstream,
                               global const float *reach_km,
                               global const int *gauges, global float *total_km,
                               int reaches)
{
    float sum = 0;

    for (int i = gauges[get_global_id(0)]; i < reaches; i += step_downstream[i])
        sum += reach_km[i];
    total_km[get_global_id(0)] = sum;
}
