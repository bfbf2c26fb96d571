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

/* Factors a batch of packed 6 by 6 matrices with a shifted diagonal. */
kernel void cholesky6(global const double *in, global double *out, double shift)
{
    int id = get_global_id(0), n = get_global_size(0), at = 0;
    double l[6][6];

#pragma unroll
    for (int i = 0; i < 6; i++) {
#pragma unroll
        for (int j = 0; j <= i; j++, at++) {
            double sum = in[at * n + id];

            for (int k = 0; k < j; k++)
                sum -= l[i][k] * l[j][k];
            l[i][j] = i == j ? sqrt(sum + shift) : sum / l[j][j];
            out[at * n + id] = l[i][j];
        }
    }
}

double squared(double x)
{
    return x * x;
}

double weno_face(double a, double b, double c, double d, double e)
{
    double w0 = 0.1 / squared(1e-6 + 13.0 / 12 * squared(a - 2 * b + c) +
                              0.25 * squared(a - 4 * b + 3 * c));
    double w1 = 0.6 / squared(1e-6 + 13.0 / 12 * squared(b - 2 * c + d) +
                              0.25 * squared(b - d));
    double w2 = 0.3 / squared(1e-6 + 13.0 / 12 * squared(c - 2 * d + e) +
                              0.25 * squared(3 * c - 4 * d + e));

    return (w0 * (2 * a - 7 * b + 11 * c) + w1 * (5 * c - b + 2 * d) +
            w2 * (2 * c + 5 * d - e)) /
           (6 * (w0 + w1 + w2));
}

/* The flux of Burgers' equation, from fifth-order reconstructions. */
kernel void weno_flux(global const double *u, global double *flux)
{
    int i = get_global_id(0);
    double left = weno_face(u[i], u[i + 1], u[i + 2], u[i + 3], u[i + 4]);
    double right = weno_face(u[i + 5], u[i + 4], u[i + 3], u[i + 2], u[i + 1]);

    flux[i] = 0.25 * (left * left + right * right) -
              0.5 * fmax(fabs(left), fabs(right)) * (right - left);
}

kernel void legendre_series(global const double *points,
                            constant double *coefficients, global double *out,
                            int terms)
{
    double x = points[get_global_id(0)], before = 1, p = x;
    double sum = coefficients[0] + coefficients[1] * x;

    for (int l = 2; l < terms; l++) {
        double next = ((2 * l - 1) * x * p - (l - 1) * before) / l;

        before = p;
        p = next;
        sum += coefficients[l] * p;
    }
    out[get_global_id(0)] = sum;
}

/* Integrates the Jacobian of a trilinear element. */
kernel void hexahedron_volume(global const double *corners,
                              constant double *points, constant double *weights,
                              global double *volumes, int count)
{
    int id = get_global_id(0), n = get_global_size(0);
    double3 c[8];
    double volume = 0;

    for (int i = 0; i < 8; i++)
        c[i] = vload3(i * n + id, corners);
    for (int q = 0; q < count; q++) {
        double3 p = vload3(q, points);
        double3 du = mix(mix(c[1] - c[0], c[3] - c[2], p.y),
                         mix(c[5] - c[4], c[7] - c[6], p.y), p.z);
        double3 dv = mix(mix(c[2] - c[0], c[3] - c[1], p.x),
                         mix(c[6] - c[4], c[7] - c[5], p.x), p.z);
        double3 dw = mix(mix(c[4] - c[0], c[5] - c[1], p.x),
                         mix(c[6] - c[2], c[7] - c[3], p.x), p.y);

        volume += weights[q] * dot(du, cross(dv, dw));
    }
    volumes[id] = volume;
}

kernel void to_geodetic(global const double *positions, global double *out,
                        int iterations)
{
    const double radius = 6378137, e2 = 6.69437999014e-3;
    double3 r = vload3(get_global_id(0), positions);
    double p = hypot(r.x, r.y), latitude = atan2(r.z, p * (1 - e2)), height = 0;

    for (int i = 0; i < iterations; i++) {
        double s = sin(latitude), normal = radius / sqrt(1 - e2 * s * s);

        height = p / cos(latitude) - normal;
        latitude = atan2(r.z, p * (1 - e2 * normal / (normal + height)));
    }
    vstore3((double3)(latitude, atan2(r.y, r.x), height), get_global_id(0),
            out);
}

kernel void bond_yield(global const double *prices,
                       global const double *coupons, global const int *periods,
                       global double *yields)
{
    int id = get_global_id(0), n = periods[id];
    double coupon = coupons[id], rate = 0.02;

    for (int i = 0; i < 30; i++) {
        double factor = 1 / (1 + rate), discount = 1, value = 0, slope = 0;

        for (int t = 1; t <= n; t++) {
            double cash = t == n ? coupon + 100 : coupon;

            discount *= factor;
            value += cash * discount;
            slope += t * cash * discount;
        }
        double change = (value - prices[id]) / (slope * factor);

        rate += change;
        if (fabs(change) < 1e-12)
            break;
    }
    yields[id] = rate;
}

double2 brusselator_rates(double2 y, double b)
{
    double reaction = y.x * y.x * y.y;

    return (double2)(1 + reaction - (b + 1) * y.x, b * y.x - reaction);
}

/* Heun's method over a sweep of one parameter. */
kernel void brusselator(global const double *parameters, global double2 *out,
                        double dt, int steps)
{
    double b = parameters[get_global_id(0)];
    double2 y = 1.5;

    for (int i = 0; i < steps; i++) {
        double2 k = brusselator_rates(y, b);

        y += 0.5 * dt * (k + brusselator_rates(y + dt * k, b));
    }
    out[get_global_id(0)] = y;
}

kernel void vortex_velocity(global const double2 *targets,
                            global const double4 *vortices,
                            global double2 *velocities, int count)
{
    double2 p = targets[get_global_id(0)], sum = 0;

    for (int i = 0; i < count; i++) {
        double4 v = vortices[i];
        double2 d = p - v.xy;

        sum += v.z / (dot(d, d) + v.w * v.w) * (double2)(-d.y, d.x);
    }
    velocities[get_global_id(0)] = sum * (0.5 * M_1_PI);
}

/* Complex cross-correlations of every pair, in each frequency channel. */
kernel void correlate_antennas(global const double2 *samples,
                               global double2 *visibilities, int antennas,
                               int times)
{
    int i = get_global_id(0), j = get_global_id(1), channel = get_global_id(2);
    double2 sum = 0;

    if (i > j)
        return;
    samples += channel * times * antennas;
    for (int t = 0; t < times; t++) {
        double2 a = samples[t * antennas + i], b = samples[t * antennas + j];

        sum.x += a.x * b.x + a.y * b.y;
        sum.y += a.y * b.x - a.x * b.y;
    }
    visibilities[(channel * antennas + j) * antennas + i] = sum;
}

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
