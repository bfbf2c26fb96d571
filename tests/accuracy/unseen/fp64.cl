/* Kernels limited by double-precision arithmetic. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

double2 complex_times(double2 a, double2 b)
{
    return (double2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

double normal_cdf(double x)
{
    return erfc(-x * M_SQRT1_2) / 2;
}

/* Newton's method on Black's formula, given each option's time value. */
kernel void implied_volatility(global const double *strike,
                               global const double *years,
                               global const double *time_value,
                               global double *volatility, double forward)
{
    size_t i = get_global_id(0);
    double k = strike[i], root = sqrt(years[i]), moneyness = log(forward / k);
    double price = time_value[i] + fmax(forward - k, 0), sigma = 0.5;

    for (int step = 0; step < 30; step++) {
        double d = moneyness / (sigma * root) + sigma * root / 2;
        double error =
            forward * normal_cdf(d) - k * normal_cdf(d - sigma * root) - price;

        if (fabs(error) < 1e-10)
            break;
        sigma = clamp(sigma - error / (0.3989422804014327 * forward * root *
                                       exp(-d * d / 2)),
                      0.01, 3.0);
    }
    volatility[i] = sigma;
}

/* An American put of one year on a trinomial tree of 48 steps. */
kernel void trinomial_puts(global const double *strike,
                           global const double *volatility,
                           global double *price, double spot, double rate)
{
    size_t i = get_global_id(0);
    double dt = 1.0 / 48, sigma = volatility[i], dx = sigma * sqrt(3 * dt);
    double tilt = (rate - sigma * sigma / 2) * dt / (2 * dx);
    double discount = exp(-rate * dt), up = exp(dx),
           lowest = spot * exp(-48 * dx);
    double value[97], s = lowest;

    for (int j = 0; j < 97; j++, s *= up)
        value[j] = fmax(strike[i] - s, 0);
    for (int t = 47; t >= 0; t--) {
        s = lowest *= up;
        for (int j = 0; j <= 2 * t; j++, s *= up) {
            double held = (1.0 / 6 - tilt) * value[j] + 2.0 / 3 * value[j + 1] +
                          (1.0 / 6 + tilt) * value[j + 2];

            value[j] = fmax(discount * held, strike[i] - s);
        }
    }
    price[i] = value[0];
}

/* The present value of each life policy, month by month. */
kernel void policy_reserves(global const int *age, global const int *term_years,
                            global const double *assured,
                            global const double *mortality,
                            constant double *monthly_discount,
                            global double *reserve)
{
    size_t i = get_global_id(0);
    double in_force = 1, discount = 1, value = 0, premium = assured[i] * 6e-4;

    for (int month = 0; month < 12 * term_years[i]; month++) {
        double dying = in_force * mortality[age[i] + month / 12] / 12;

        value -= discount * in_force * premium;
        discount *= monthly_discount[month];
        value += discount * dying * assured[i];
        in_force = (in_force - dying) * (month < 24 ? 0.992 : 0.997);
    }
    reserve[i] = value;
}

/* The attraction to all nuclei of each pair of Gaussian s orbitals. The w of
 * an orbital is its exponent, and that of a nucleus its charge. */
kernel void nuclear_attraction(global const double4 *rows,
                               global const double4 *columns,
                               global double *matrix, constant double4 *nuclei,
                               int count)
{
    double4 a = rows[get_global_id(1)], b = columns[get_global_id(0)];
    double p = a.w + b.w, sum = 0;
    double3 apart = a.xyz - b.xyz, centre = (a.w * a.xyz + b.w * b.xyz) / p;

    for (int n = 0; n < count; n++) {
        double3 d = centre - nuclei[n].xyz;
        double t = sqrt(p * dot(d, d));

        sum += nuclei[n].w * (t < 1e-8 ? 1 : erf(t) / (M_2_SQRTPI * t));
    }
    matrix[get_global_id(1) * get_global_size(0) + get_global_id(0)] =
        -2 * M_PI / p * exp(-a.w * b.w / p * dot(apart, apart)) * sum;
}

/* The upper triangle of each linear tetrahedron's elastic stiffness. */
kernel void tetrahedron_stiffness(global const double *corners,
                                  global double *stiffness, double lambda,
                                  double mu)
{
    size_t e = get_global_id(0), slot = e;
    double3 origin = vload3(4 * e, corners),
            a = vload3(4 * e + 1, corners) - origin;
    double3 b = vload3(4 * e + 2, corners) - origin,
            c = vload3(4 * e + 3, corners) - origin;
    double scale = 1 / (6 * fabs(dot(a, cross(b, c)))), g[12];

    vstore3(cross(b, c), 1, g);
    vstore3(cross(c, a), 2, g);
    vstore3(cross(a, b), 3, g);
    vstore3(-vload3(1, g) - vload3(2, g) - vload3(3, g), 0, g);
#pragma unroll
    for (int r = 0; r < 12; r++)
#pragma unroll
        for (int s = r; s < 12; s++) {
            double k = lambda * g[r] * g[s] +
                       mu * g[r / 3 * 3 + s % 3] * g[s / 3 * 3 + r % 3];

            if (r % 3 == s % 3)
                k += mu * dot(vload3(r / 3, g), vload3(s / 3, g));
            stiffness[slot] = scale * k;
            slot += get_global_size(0);
        }
}

/* Radial return to a von Mises surface with saturating hardening. */
kernel void plastic_return(global const double *strain, global double *stress,
                           double shear, double yield, double saturation,
                           double rate)
{
    size_t i = get_global_id(0), n = get_global_size(0);
    double mean = (strain[i] + strain[n + i] + strain[2 * n + i]) / 3;
    double s[6], squares = 0, slip = 0;

    for (int k = 0; k < 6; k++) {
        s[k] = 2 * shear * (strain[k * n + i] - (k < 3 ? mean : 0));
        squares += (k < 3 ? 1.5 : 3) * s[k] * s[k];
    }
    double trial = sqrt(squares);

    for (int step = 0; trial > yield && step < 25; step++) {
        double unsaturated = saturation * exp(-rate * slip);
        double excess =
            trial - 3 * shear * slip - yield - saturation + unsaturated;

        if (fabs(excess) < 1e-9)
            break;
        slip += excess / (3 * shear + rate * unsaturated);
    }
    for (int k = 0; k < 6; k++)
        stress[k * n + i] = s[k] * (1 - 3 * shear * slip / trial) +
                            (k < 3 ? 6.5 * shear * mean : 0);
}

double3 earth_gravity(double3 p)
{
    double squared = dot(p, p), polar = 5 * p.z * p.z / squared;
    double oblate = 1.5 * 1.08263e-3 * 6378.137 * 6378.137 / squared;

    return -398600.4418 / (squared * sqrt(squared)) * p *
           (1 + oblate * ((double3)(1, 1, 3) - polar));
}

/* A fourth-order Runge-Kutta-Nystrom method, with the Earth's bulge. */
kernel void propagate_debris(global const double *radius,
                             global const double *inclination,
                             global double *places, int steps, double h)
{
    size_t i = get_global_id(0);
    double3 p = {radius[i], 0, 0};
    double3 v = sqrt(398600.4418 / p.x) *
                (double3)(0, cos(inclination[i]), sin(inclination[i]));

    for (int step = 0; step < steps; step++) {
        double3 a = earth_gravity(p),
                b = earth_gravity(p + h / 2 * v + h * h / 8 * a);
        double3 c = earth_gravity(p + h * v + h * h / 2 * b);

        p += h * v + h * h / 6 * (a + 2 * b);
        v += h / 6 * (a + 4 * b + c);
    }
    vstore3(p, i, places);
}

/* Tracks a beam round a ring of drifts, quadrupoles and sextupoles. */
kernel void track_beam(global const double4 *in, constant double4 *magnets,
                       global double4 *out, int magnet_count, int turns)
{
    double4 particle = in[get_global_id(0)];
    double2 place = particle.lo, slope = particle.hi;

    for (int turn = 0; turn < turns && dot(place, place) < 0.01; turn++)
        for (int m = 0; m < magnet_count; m++) {
            double focus = (m % 2 ? 0.5 : -0.5) + 0.1 * magnets[m].y;
            double2 field =
                focus * place + magnets[m].z * complex_times(place, place);

            slope += (double2)(-field.x, field.y);
            place += (1 + 0.1 * magnets[m].x) * slope;
        }
    out[get_global_id(0)] = (double4)(place, slope);
}

/* The reflectance of a stack of thin films, by wavelength and angle. */
kernel void film_reflectance(constant double *index,
                             constant double *thickness_nm,
                             global double *reflectance, int layers)
{
    double wavelength = 400 + 0.4 * get_global_id(0),
           sine = get_global_id(1) / 260.0;
    double2 e = {1, 0}, h = {sqrt(2.31 - sine * sine), 0};

    for (int k = 0; k < layers; k++) {
        double n = sqrt(index[k] * index[k] - sine * sine);
        double c, s = sincos(2 * M_PI * n * thickness_nm[k] / wavelength, &c);
        double2 next = c * e + s / n * (double2)(-h.y, h.x);

        h = c * h + s * n * (double2)(-e.y, e.x);
        e = next;
    }
    e *= sqrt(1 - sine * sine);
    reflectance[get_global_id(1) * get_global_size(0) + get_global_id(0)] =
        dot(e - h, e - h) / dot(e + h, e + h);
}

/* Solves 8x8 systems by elimination with partial pivoting. */
kernel void solve_pivoted(global const double *matrices,
                          global const double *sides, global double *solutions)
{
    size_t id = get_global_id(0), n = get_global_size(0);
    double a[8][9];

    for (int i = 0; i < 8; i++) {
        for (int j = 0; j < 8; j++)
            a[i][j] = matrices[(8 * i + j) * n + id];
        a[i][8] = sides[i * n + id];
    }
    for (int k = 0; k < 8; k++) {
        int pivot = k;

        for (int i = k + 1; i < 8; i++)
            if (fabs(a[i][k]) > fabs(a[pivot][k]))
                pivot = i;
        for (int j = k; j < 9; j++) {
            double held = a[k][j];

            a[k][j] = a[pivot][j];
            a[pivot][j] = held;
        }
        for (int i = k + 1; i < 8; i++) {
            double factor = a[i][k] / a[k][k];

            for (int j = k + 1; j < 9; j++)
                a[i][j] -= factor * a[k][j];
        }
    }
    for (int i = 7; i >= 0; i--) {
        for (int j = i + 1; j < 8; j++)
            a[i][8] -= a[i][j] * a[j][8];
        solutions[i * n + id] = a[i][8] /= a[i][i];
    }
}

/* A node's likelihoods from its two children, for each site and rate class. */
kernel void prune_phylogeny(global const double4 *children,
                            constant double4 *transitions,
                            global double4 *parent, int classes)
{
    size_t site = get_global_id(0), sites = get_global_size(0);

    for (int c = 0; c < classes; c++) {
        double4 product = 1;

        for (int child = 0; child < 2; child++) {
            constant double4 *p = transitions + 4 * (2 * c + child);
            double4 below = children[(2 * c + child) * sites + site];

            product *= (double4)(dot(p[0], below), dot(p[1], below),
                                 dot(p[2], below), dot(p[3], below));
        }
        parent[c * sites + site] = product;
    }
}

/* The slow viscous flow that regularized point forces drive. */
kernel void stokeslet_flow(global const double4 *targets,
                           global const double4 *sources,
                           global const double4 *forces, global double4 *flow,
                           int count, double core)
{
    double3 own = targets[get_global_id(0)].xyz, sum = 0;

    for (int j = 0; j < count; j++) {
        double3 d = own - sources[j].xyz, f = forces[j].xyz;
        double squared = dot(d, d) + core, inverse = rsqrt(squared);

        sum += ((squared + core) * f + dot(f, d) * d) * inverse * inverse *
               inverse;
    }
    flow[get_global_id(0)] = (double4)(sum / (8 * M_PI), 0);
}

/* Robertson's stiff reactions, by linearly implicit steps that adapt. */
kernel void stiff_kinetics(global const double *rates,
                           global const double *durations,
                           global double *remaining, double tolerance)
{
    size_t i = get_global_id(0);
    double k = rates[i], a = 1, b = 0, t = 0, h = 1e-5;

    for (int step = 0; step < 600 && t < durations[i]; step++) {
        double c = 1 - a - b, fa = 1e4 * b * c - k * a, fb = -fa - 3e7 * b * b;
        double jaa = -k - 1e4 * b, jab = 1e4 * (c - b), jbb = -jab - 6e7 * b;
        double determinant = (1 - h * jaa) * (1 - h * jbb) + h * h * jab * jaa;
        double da = h * ((1 - h * jbb) * fa + h * jab * fb) / determinant;
        double db = h * ((1 - h * jaa) * fb - h * jaa * fa) / determinant;
        double error = da * da * 1e-2 + db * db * 1e4;

        if (error < tolerance) {
            a += da;
            b += db;
            t += h;
        }
        h *= clamp(0.9 * sqrt(tolerance / (error + 1e-300)), 0.2, 2.0);
    }
    remaining[i] = a;
}

/* The vapour fraction of each mixture, from the Rachford-Rice equation. */
kernel void flash_mixtures(global const double *feed,
                           global const double *volatility,
                           global double *vapour, int components)
{
    size_t cell = get_global_id(0), cells = get_global_size(0);
    double low = 0, high = 1, v = 0.5;

    for (int step = 0; step < 20; step++) {
        double f = 0, slope = 0;

        for (int c = 0; c < components; c++) {
            double k = volatility[c * cells + cell] - 1, term = k / (1 + v * k);

            f += feed[c * cells + cell] * term;
            slope += feed[c * cells + cell] * term * term;
        }
        if (fabs(f) < 1e-10)
            break;
        if (f > 0)
            low = v;
        else
            high = v;
        v += f / slope;
        if (v <= low || v >= high)
            v = (low + high) / 2;
    }
    vapour[cell] = v;
}

/* A real-space Hamiltonian with an eighth-order Laplacian. */
kernel void apply_hamiltonian(global const double *wave,
                              global const double *potential,
                              constant double *weights, global double *out,
                              double shift)
{
    int row = get_global_size(0) + 8, plane = row * (get_global_size(1) + 8);
    int i = (get_global_id(2) + 4) * plane + (get_global_id(1) + 4) * row +
            get_global_id(0) + 4;
    double laplacian = 3 * weights[0] * wave[i];

    for (int k = 1; k <= 4; k++)
        laplacian += weights[k] * (wave[i - k] + wave[i + k] +
                                   wave[i - k * row] + wave[i + k * row] +
                                   wave[i - k * plane] + wave[i + k * plane]);
    out[i] = (potential[i] - shift) * wave[i] - laplacian / 2;
}

/* The largest Lyapunov exponent of the standard map from each start. */
kernel void standard_map_chaos(global double *exponent, int steps, double kick)
{
    size_t x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
    double angle = 2 * M_PI * x / n, momentum = 2 * M_PI * y / n;
    double2 tangent = {1, 0};

    for (int t = 0; t < steps; t++) {
        double c, s = sincos(angle, &c);

        momentum += kick * s;
        angle += momentum;
        angle -= 2 * M_PI * floor(angle / (2 * M_PI));
        tangent.y += kick * c * tangent.x;
        tangent.x += tangent.y;
    }
    exponent[y * n + x] = log(fabs(tangent.x) + fabs(tangent.y)) / steps;
}

/* Moments of order 0 to 3 under an Epanechnikov window, for local fits. */
kernel void local_moments(global const double *centres,
                          global const double *widths,
                          global const double2 *samples,
                          global double4 *moments, int count)
{
    size_t i = get_global_id(0);
    double inverse = 1 / (0.1 + fabs(widths[i]));
    double4 sum = 0;

    for (int j = 0; j < count; j++) {
        double u = (samples[j].x - centres[i]) * inverse;

        if (fabs(u) < 1)
            sum +=
                (1 - u * u) * samples[j].y * (double4)(1, u, u * u, u * u * u);
    }
    moments[i] = sum;
}

/* Kruger's series for the transverse Mercator projection. */
kernel void transverse_mercator(global const double *latitude,
                                global const double *longitude,
                                constant double *series, global double2 *grid,
                                double eccentricity)
{
    size_t i = get_global_id(0);
    double s = sin(latitude[i]);
    double t = sinh(atanh(s) - eccentricity * atanh(eccentricity * s));
    double2 z = {atan2(t, cos(longitude[i])),
                 atanh(sin(longitude[i]) * rsqrt(1 + t * t))};
    double2 sum = z;

    for (int j = 1; j <= 6; j++)
        sum += series[j - 1] * (double2)(sin(2 * j * z.x) * cosh(2 * j * z.y),
                                         cos(2 * j * z.x) * sinh(2 * j * z.y));
    grid[i] = 0.9996 * 6367449.146 * sum;
}

/* How well a control pulse flips a qubit, under each detuning and error of
 * gain. A slice's propagator is a Taylor series. */
kernel void pulse_fidelity(global const double4 *errors,
                           constant double2 *pulse, global double *fidelity,
                           int slices, double dt)
{
    double4 error = errors[get_global_id(0)], state = {1, 0, 0, 0};

    for (int t = 0; t < slices; t++) {
        double2 drive = (1 + error.y) * pulse[t] + error.zw;
        double4 term = state;

#pragma unroll
        for (int order = 1; order <= 5; order++) {
            double2 up = error.x * term.lo +
                         complex_times((double2)(drive.x, -drive.y), term.hi);
            double2 down = complex_times(drive, term.lo) - error.x * term.hi;

            term = dt / order * (double4)(up.y, -up.x, down.y, -down.x);
            state += term;
        }
    }
    fidelity[get_global_id(0)] = dot(state.hi, state.hi);
}

/* The real power that each bus of a dense network takes in. */
kernel void bus_injections(global const double2 *admittance,
                           global const double *voltage,
                           global const double *angle, global double *power,
                           int buses)
{
    int i = get_global_id(0), first = i / buses * buses;
    double sum = 0;

    for (int j = 0; j < buses; j++) {
        double2 y = admittance[j * get_global_size(0) + i];
        double c, s = sincos(angle[i] - angle[first + j], &c);

        sum += voltage[first + j] * (y.x * c + y.y * s);
    }
    power[i] = voltage[i] * sum;
}
