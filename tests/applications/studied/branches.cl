/* The kernels of branches.c, and of teams.c. */

/* The mean of a square around each pixel. */
kernel void window_mean(global const float *in, global float *out, int reach)
{
    int x = get_global_id(0), y = get_global_id(1);
    int width = get_global_size(0), height = get_global_size(1);
    float sum = 0;
    for (int v = y - reach; v <= y + reach; v++)
        for (int u = x - reach; u <= x + reach; u++)
            sum += in[clamp(v, 0, height - 1) * width + clamp(u, 0, width - 1)];
    out[y * width + x] = sum / ((2 * reach + 1) * (2 * reach + 1));
}

kernel void merge_three(global const float *a, global const float *b,
                        global const float *c, global float *out)
{
    int i = get_global_id(0);
    out[i] = fmax(0.5f * a[i] + 0.3f * b[i] + 0.2f * c[i], 0.0f);
}

kernel void rectify(global const uchar *in, global float *out, float shear)
{
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    int row = clamp((int)(y + shear * x), 0, (int)get_global_size(1) - 1);
    out[y * width + x] = in[row * width + x];
}

kernel void best_shift(global const float *left, global const float *right,
                       global uchar *shifts, int range)
{
    int x = get_global_id(0), row = get_global_id(1) * get_global_size(0),
        best = 0;
    float least = INFINITY;
    for (int d = 0; d < range; d++) {
        float cost = fabs(left[row + x] - right[row + max(x - d, 0)]);
        if (cost < least) {
            least = cost;
            best = d;
        }
    }
    shifts[row + x] = best;
}

/* One work-group scales a panel of 16 columns, one after another. */
kernel void factor_panel(global float *panel, int rows)
{
    for (int c = 1; c < 16; c++) {
        float pivot = panel[(c - 1) * rows];
        barrier(CLK_GLOBAL_MEM_FENCE);
        for (int r = get_local_id(0); r < rows; r += get_local_size(0))
            panel[c * rows + r] -= 0.001f * pivot * panel[(c - 1) * rows + r];
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

kernel void update_columns(global const float *panel, global float *columns)
{
    int r = get_global_id(0), c = get_global_id(1), rows = get_global_size(0);
    float sum = 0;
    for (int k = 0; k < 16; k++)
        sum += panel[k * rows + r] * panel[k * rows + c];
    columns[c * rows + r] -= 0.001f * sum;
}

/* The mean over a batch of the products of a layer's inputs and errors. */
kernel void outer_mean(global const float *inputs, global const float *errors,
                       global float *gradient, int batch)
{
    int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
    float sum = 0;
    for (int b = 0; b < batch; b++)
        sum += inputs[b * n + x] * errors[b * n + y];
    gradient[y * n + x] = sum / batch;
}

kernel void dense(global const float *in, global const float *weights,
                  global float *out)
{
    int x = get_global_id(0), row = get_global_id(1), n = get_global_size(0);
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += in[row * n + k] * weights[k * n + x];
    out[row * n + x] = fmax(2 * sum / n, 0.0f);
}

/* The last price of a fair random walk from 1. */
kernel void walk_prices(global float *prices, int steps)
{
    uint random = get_global_id(0) * 2654435761u + 1;
    float price = 1;
    for (int t = 0; t < steps; t++) {
        random = random * 1664525 + 1013904223;
        price += 0.001f * price * ((random >> 8) * 0x1p-23f - 1);
    }
    prices[get_global_id(0)] = price;
}

kernel void fold_mean(global const float *in, global float *out, int count)
{
    float sum = 0;
    for (int i = get_global_id(0); i < count; i += get_global_size(0))
        sum += in[i];
    out[get_global_id(0)] = sum * get_global_size(0) / count;
}
