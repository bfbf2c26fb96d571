/* Kernels limited by double-precision arithmetic. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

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
