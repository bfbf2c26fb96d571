/* Kernels limited by double-precision arithmetic. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

double2 times(double2 a, double2 b)
{
    return (double2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

void multiply4(const double *a, const double *b, double *c)
{
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 4; j++) {
            c[4 * i + j] = 0;
            for (int k = 0; k < 4; k++)
                c[4 * i + j] += a[4 * i + k] * b[4 * k + j];
        }
    }
}

/* A Taylor series, then repeated squaring. */
kernel void matrix_exponential(global const double *in, global double *out,
                               int n, int terms, int squarings)
{
    int id = get_global_id(0);
    double a[16], e[16], t[16];

    for (int i = 0; i < 16; i++) {
        a[i] = in[i * n + id] / (1 << squarings);
        e[i] = i % 5 == 0;
    }
    for (int k = terms; k > 0; k--) {
        double scale = 1.0 / k;

        multiply4(a, e, t);
        for (int i = 0; i < 16; i++)
            e[i] = (i % 5 == 0) + scale * t[i];
    }
    for (int s = 0; s < squarings; s++) {
        multiply4(e, e, t);
        for (int i = 0; i < 16; i++)
            e[i] = t[i];
    }
    for (int i = 0; i < 16; i++)
        out[i * n + id] = e[i];
}

/* Numerov's method for an anharmonic oscillator. */
kernel void numerov_shooting(global const double *energies, global double *out,
                             double h, int steps)
{
    double e = energies[get_global_id(0)] + 2, f0 = 1, f1 = 1, y0 = 0, y1 = h;

    for (int i = 0; i < steps; i++) {
        double x = i * h - 2.5,
               f2 = 1 + h * h / 6 * (e - x * x * (0.5 + 0.1 * x * x));
        double y2 = ((12 - 10 * f1) * y1 - f0 * y0) / f2;

        y0 = y1;
        y1 = y2;
        f0 = f1;
        f1 = f2;
    }
    out[get_global_id(0)] = y1;
}

kernel void barycentric_interpolate(global const double *points,
                                    global const double *nodes,
                                    global const double *weights,
                                    global const double *values,
                                    global double *out, int n)
{
    double x = points[get_global_id(0)], above = 0, below = 0;

    for (int i = 0; i < n; i++) {
        double w = weights[i] / (x - nodes[i]);

        above += w * values[i];
        below += w;
    }
    out[get_global_id(0)] = above / below;
}

/* Both complete integrals, by the arithmetic-geometric mean. */
kernel void elliptic_integrals(global const double *parameters,
                               global double2 *out)
{
    double m = parameters[get_global_id(0)], a = 1, b = sqrt(1 - m),
           sum = m / 2, weight = 1;

    while (a - b > 1e-14) {
        double c = (a - b) / 2, root = sqrt(a * b);

        a -= c;
        b = root;
        sum += weight * c * c;
        weight *= 2;
    }
    out[get_global_id(0)] = M_PI / (2 * a) * (double2)(1, 1 - sum);
}

/* Durand and Kerner's iteration on monic complex quartics. */
kernel void quartic_roots(global const double2 *coefficients,
                          global double2 *out, int steps)
{
    int id = get_global_id(0);
    double2 c[4], z[4] = {(double2)(1, 0), (double2)(0.4, 0.9),
                          (double2)(-0.65, 0.72), (double2)(-0.9, -0.3)};

    for (int i = 0; i < 4; i++)
        c[i] = coefficients[4 * id + i];
    for (int s = 0; s < steps; s++) {
        for (int i = 0; i < 4; i++) {
            double2 p = z[i] + c[0], q = (double2)(1, 0);

            for (int j = 1; j < 4; j++) {
                p = times(p, z[i]) + c[j];
                q = times(q, z[i] - z[(i + j) % 4]);
            }
            z[i] -= times(p, (double2)(q.x, -q.y)) / dot(q, q);
        }
    }
    for (int i = 0; i < 4; i++)
        out[4 * id + i] = z[i];
}

/* Ogita, Rump and Oishi's dot product in twice the working precision. */
kernel void accurate_dots(global const double *a, global const double *x,
                          global double *out, int length)
{
    int id = get_global_id(0), n = get_global_size(0);
    double sum = 0, error = 0;

    for (int i = 0; i < length; i++) {
        double v = a[i * n + id], p = v * x[i];
        double next = sum + p, part = next - sum;

        error += fma(v, x[i], -p) + ((sum - (next - part)) + (p - part));
        sum = next;
    }
    out[id] = sum + error;
}

kernel void biot_savart(global const double *points, global const double *wire,
                        global double *out, int segments)
{
    double3 p = vload3(get_global_id(0), points), field = 0;

    for (int s = 0; s < segments; s++) {
        double3 a = vload3(s, wire), b = vload3(s + 1, wire),
                r = p - 0.5 * (a + b);
        double inverse = rsqrt(dot(r, r));

        field += cross(b - a, r) * (inverse * inverse * inverse);
    }
    vstore3(1e-7 * field, get_global_id(0), out);
}

kernel void incomplete_gamma(global const double *shapes,
                             global const double *points, global double *out)
{
    double a = shapes[get_global_id(0)], x = points[get_global_id(0)],
           term = 1 / a, sum = term;

    for (int n = 1; n < 200 && term > 1e-15 * sum; n++) {
        term *= x / (a + n);
        sum += term;
    }
    out[get_global_id(0)] = sum * exp(a * log(x) - x - lgamma(a));
}

/* The growth of a perturbation under Henon's map. */
kernel void henon_growth(global double *out, double step, int iterations)
{
    double a = 0.2 + get_global_id(0) * step, b = 0.3 * get_global_id(1) * step,
           x = 0.1, y = 0, dx = 1, dy = 0;

    for (int i = 0; i < iterations; i++) {
        double next = 1 - a * x * x + y, slope = dy - 2 * a * x * dx;

        y = b * x;
        dy = b * dx;
        x = next;
        dx = slope;
    }
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] =
        dx * dx + dy * dy;
}

/* One-sided Jacobi sweeps over matrices of six columns. */
kernel void singular_values(global const double *in, global double *out, int n,
                            int sweeps)
{
    int id = get_global_id(0);
    double a[6][6];

    for (int i = 0; i < 36; i++)
        a[i / 6][i % 6] = in[i * n + id];
    for (int s = 0; s < sweeps; s++) {
        for (int p = 0; p < 5; p++) {
            for (int q = p + 1; q < 6; q++) {
                double pp = 0, qq = 0, pq = 0;

                for (int i = 0; i < 6; i++) {
                    pp += a[p][i] * a[p][i];
                    qq += a[q][i] * a[q][i];
                    pq += a[p][i] * a[q][i];
                }
                double d = qq - pp,
                       t = 2 * pq /
                           (d + copysign(sqrt(d * d + 4 * pq * pq), d));
                double c = rsqrt(1 + t * t);

                for (int i = 0; i < 6; i++) {
                    double v = a[p][i];

                    a[p][i] = c * (v - t * a[q][i]);
                    a[q][i] = c * (a[q][i] + t * v);
                }
            }
        }
    }
    for (int p = 0; p < 6; p++) {
        double sum = 0;

        for (int i = 0; i < 6; i++)
            sum += a[p][i] * a[p][i];
        out[p * n + id] = sqrt(sum);
    }
}

/* Newton's method on Peng and Robinson's equation of state. */
kernel void gas_compressibility(global const double *temperatures,
                                global const double *pressures,
                                global double *out, int steps)
{
    double t = temperatures[get_global_id(0)] / 190.6,
           p = pressures[get_global_id(0)] / 46;
    double alpha = 1 + 0.392 * (1 - sqrt(t));
    double a = 0.45724 * alpha * alpha * p / (t * t), b = 0.0778 * p / t;
    double c2 = b - 1, c1 = a - b * (3 * b + 2), c0 = b * (b * (b + 1) - a),
           z = 1;

    for (int s = 0; s < steps; s++)
        z -= (((z + c2) * z + c1) * z + c0) / ((3 * z + 2 * c2) * z + c1);
    out[get_global_id(0)] = z;
}

kernel void tumble_bodies(global const double4 *spins, global double4 *out,
                          double dt, int steps)
{
    double3 w = spins[get_global_id(0)].xyz, inertia = (double3)(1, 2, 3),
            inverse = 1 / inertia;
    double4 q = (double4)(0, 0, 0, 1);

    for (int s = 0; s < steps; s++) {
        w += dt * inverse * cross(inertia * w, w);
        q += 0.5 * dt * (double4)(q.w * w + cross(q.xyz, w), -dot(q.xyz, w));
        q *= 1.5 - 0.5 * dot(q, q);
    }
    out[get_global_id(0)] = q;
}

kernel void thin_plate_surface(global double *out, global const double *centres,
                               double spacing, int count)
{
    double x = get_global_id(0) * spacing, y = get_global_id(1) * spacing,
           sum = 0;

    for (int c = 0; c < count; c++) {
        double dx = x - centres[3 * c], dy = y - centres[3 * c + 1];
        double squared = dx * dx + dy * dy + 1e-30;

        sum += centres[3 * c + 2] * squared * log(squared);
    }
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum / 2;
}
