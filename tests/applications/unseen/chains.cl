/* The kernels of chains.c. */

/* A work-group for each state. */
kernel void best_origin(global const float *from, global float *to,
                        global const float *moves, global const float *emits,
                        global ushort *pointers, int symbol, int time)
{
    local float scores[32];
    local int origins[32];
    int own = get_local_id(0), state = get_group_id(0), n = get_num_groups(0);
    float best = -INFINITY;
    int origin = 0;
    for (int i = own; i < n; i += 32) {
        float score = from[i] + moves[state * n + i];
        if (score > best) {
            best = score;
            origin = i;
        }
    }
    scores[own] = best;
    origins[own] = origin;
    for (int step = 16; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < step && scores[own + step] > scores[own]) {
            scores[own] = scores[own + step];
            origins[own] = origins[own + step];
        }
    }
    if (own == 0) {
        to[state] = scores[0] + emits[symbol * n + state];
        pointers[time * n + state] = origins[0];
    }
}

/* A row has its three diagonals and its right side. The ends are insulated. */
kernel void make_rows(global const float *heat, global float4 *rows, float rate)
{
    int x = get_global_id(0), n = get_global_size(0);
    int i = get_global_id(1) * n + x;
    float left = x ? rate : 0, right = x < n - 1 ? rate : 0;
    rows[i] = (float4)(-left, 1 + left + right, -right, heat[i]);
}

kernel void reduce_rows(global const float4 *in, global float4 *out, int gap)
{
    int x = get_global_id(0), n = get_global_size(0);
    int i = get_global_id(1) * n + x;
    float4 none = (float4)(0, 1, 0, 0), own = in[i];
    float4 left = x >= gap ? in[i - gap] : none;
    float4 right = x + gap < n ? in[i + gap] : none;
    float p = own.x / left.y, q = own.z / right.y;
    out[i] = (float4)(-p * left.x, own.y - p * left.z - q * right.x,
                      -q * right.z, own.w - p * left.w - q * right.w);
}

kernel void solve_rows(global const float4 *rows, global float *heat)
{
    int i = get_global_id(0);
    heat[i] = rows[i].w / rows[i].y;
}

kernel void project_gates(global const float *in, global const float *hidden,
                          global const float *weights, global float *gates,
                          int inputs, int frame)
{
    int g = get_global_id(0), n = get_global_size(0), b = get_global_id(1);
    global const float *x = in + (frame * get_global_size(1) + b) * inputs;
    float sum = 0;
    for (int k = 0; k < inputs; k++)
        sum += weights[k * n + g] * x[k];
    for (int k = 0; k < n / 4; k++)
        sum += weights[(inputs + k) * n + g] * hidden[b * n / 4 + k];
    gates[b * n + g] = sum;
}

float sigmoid(float x)
{
    return 1 / (1 + exp(-x));
}

kernel void update_cells(global const float *gates, global float *cells,
                         global float *hidden)
{
    int h = get_global_id(0), n = get_global_size(0), b = get_global_id(1);
    global const float *g = gates + 4 * b * n + h;
    float cell =
        sigmoid(g[n]) * cells[b * n + h] + sigmoid(g[0]) * tanh(g[2 * n]);
    cells[b * n + h] = cell;
    hidden[b * n + h] = sigmoid(g[3 * n]) * tanh(cell);
}
