/* Kernels limited by double-precision arithmetic. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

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
