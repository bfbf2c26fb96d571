/* Kernels limited by double-precision arithmetic. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void fma_chains64(global double *out, double a, double b, int steps)
{
    double4 x = (double4)(0, 1, 2, 3) + (double)get_local_id(0);

    for (int i = 0; i < steps; i++)
        x = x * a + b;
    out[get_global_id(0)] = x.x + x.y + x.z + x.w;
}

kernel void integrate_pi(global double *partial, int slices)
{
    int first = get_global_id(0) * slices;
    double width = 1.0 / (get_global_size(0) * slices), sum = 0;

    for (int i = first; i < first + slices; i++) {
        double x = (i + 0.5) * width;

        sum += 4 / (1 + x * x);
    }
    partial[get_global_id(0)] = sum * width;
}

kernel void covariance(global const double *data, global double *out,
                       int samples, int n)
{
    int j = get_global_id(0), i = get_global_id(1);
    double sum = 0;

    if (j < i)
        return;
    for (int k = 0; k < samples; k++)
        sum += data[k * n + i] * data[k * n + j];
    out[i * n + j] = out[j * n + i] = sum / (samples - 1);
}

kernel void compensated_horner(global const double *in, constant double *c,
                               global double *out, int count)
{
#pragma OPENCL FP_CONTRACT OFF
    double x = in[get_global_id(0)], sum = c[0], error = 0;

    for (int k = 1; k < count; k++) {
        double product = sum * x, lost = fma(sum, x, -product);

        sum = product + c[k];
        double z = sum - product;

        error = fma(error, x, lost + ((product - (sum - z)) + (c[k] - z)));
    }
    out[get_global_id(0)] = sum + error;
}

kernel void orbit_leapfrog(global const double2 *start, global double2 *end,
                           double dt, int steps)
{
    double2 p = start[get_global_id(0)], v = 0.55 * (double2)(-p.y, p.x);

    for (int i = 0; i < steps; i++) {
        double r2 = p.x * p.x + p.y * p.y;

        v -= p * (dt / (r2 * sqrt(r2)));
        p += v * dt;
    }
    end[get_global_id(0)] = p;
}

kernel void logistic_loss(global const double *weights, constant double *x,
                          global double *loss, int count)
{
    double w = weights[get_global_id(0)], sum = 0;

    for (int k = 0; k < count; k++)
        sum += log(1 + exp(-w * x[k]));
    loss[get_global_id(0)] = sum;
}

kernel void burning_ship(global int *counts, double pixel, int limit)
{
    size_t column = get_global_id(0), row = get_global_id(1);
    double cx = column * pixel - 2.1, cy = row * pixel - 1.7, x = 0, y = 0;
    int k = 0;

    for (; k < limit && x * x + y * y <= 4; k++) {
        double next = x * x - y * y + cx;

        y = 2 * fabs(x * y) + cy;
        x = next;
    }
    counts[row * get_global_size(0) + column] = k;
}

kernel void dgemm_naive(global const double *a, global const double *b,
                        global double *c, int n)
{
    int column = get_global_id(0), row = get_global_id(1);
    double sum = 0;

    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

kernel void potential64(global const double4 *bodies, global double *out, int n)
{
    double3 me = bodies[get_global_id(0)].xyz;
    double sum = 0;

    for (int j = 0; j < n; j++) {
        double3 d = bodies[j].xyz - me;

        sum += bodies[j].w / sqrt(d.x * d.x + d.y * d.y + d.z * d.z + 1e-3);
    }
    out[get_global_id(0)] = sum;
}

kernel void cube_root64(global const double *in, global double *out)
{
    double a = in[get_global_id(0)], x = a, last;

    do {
        last = x;
        x = (2 * x + a / (x * x)) / 3;
    } while (fabs(x - last) > 1e-12 * x);
    out[get_global_id(0)] = x;
}

kernel void polynomial64(global const double *in, global double *out, int steps)
{
    double x = in[get_global_id(0)];

    for (int i = 0; i < steps; i++)
        x = (((0.1 * x - 0.2) * x + 0.3) * x - 0.4) * x + 0.5;
    out[get_global_id(0)] = x;
}

kernel void heat9(global const double *u, global double *next, int n,
                  double rate)
{
    int x = get_global_id(0), y = get_global_id(1), i = y * n + x;

    if (x == 0 || y == 0 || x == n - 1 || y == n - 1)
        return;
    double sides = u[i - 1] + u[i + 1] + u[i - n] + u[i + n];
    double corners = u[i - n - 1] + u[i - n + 1] + u[i + n - 1] + u[i + n + 1];

    next[i] = u[i] + rate * (4 * sides + corners - 20 * u[i]);
}

kernel void lennard_jones(global const double4 *probes,
                          global const double4 *atoms, global double *energy,
                          int count)
{
    double4 p = probes[get_global_id(0)];
    double sum = 0;

    for (int j = 0; j < count; j++) {
        double dx = p.x - atoms[j].x, dy = p.y - atoms[j].y,
               dz = p.z - atoms[j].z;
        double r2 = 1 / (dx * dx + dy * dy + dz * dz + 0.1);
        double r6 = r2 * r2 * r2;

        sum += 4 * r6 * (r6 - 1);
    }
    energy[get_global_id(0)] = sum;
}

kernel void kepler_equation(global const double *mean,
                            global const double *eccentricity,
                            global double *anomaly)
{
    size_t i = get_global_id(0);
    double m = mean[i], e = eccentricity[i], x = m;

    for (int k = 0; k < 20; k++) {
        double change = (x - e * sin(x) - m) / (1 - e * cos(x));

        x -= change;
        if (fabs(change) < 1e-12)
            break;
    }
    anomaly[i] = x;
}

kernel void clenshaw(global const double *restrict in,
                     global const double *restrict c,
                     global double *restrict out, int count)
{
    double x = in[get_global_id(0)], b1 = 0, b2 = 0;

    for (int k = count - 1; k > 0; k--) {
        double b = 2 * x * b1 - b2 + c[k];

        b2 = b1;
        b1 = b;
    }
    out[get_global_id(0)] = x * b1 - b2 + c[0];
}

kernel void mandelbrot64(global int *counts, int n, int limit)
{
    int column = get_global_id(0), row = get_global_id(1), k = 0;
    double cx = 3.0 * column / n - 2, cy = 3.0 * row / n - 1.5, x = 0, y = 0;

    while (k < limit && x * x + y * y < 4) {
        double next = x * x - y * y + cx;

        y = 2 * x * y + cy;
        x = next;
        k++;
    }
    counts[row * n + column] = k;
}

kernel void fourier_series64(global const double *in, global double *out,
                             int terms)
{
    double x = in[get_global_id(0)], sum = 0;

    for (int k = 1; k < 2 * terms; k += 2)
        sum += sin(k * x) / k;
    out[get_global_id(0)] = sum;
}
