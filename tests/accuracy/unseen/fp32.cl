/* Kernels limited by single-precision arithmetic. */

float2 complex_times(float2 a, float2 b)
{
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

/* Smoothed-particle density over all pairs. The w of a particle is its mass. */
kernel void sph_density(global const float4 *particles, global float *density,
                        int count, float radius)
{
    float3 own = particles[get_global_id(0)].xyz;
    float sum = 0;

    for (int j = 0; j < count; j++) {
        float3 d = particles[j].xyz - own;
        float gap = radius * radius - dot(d, d);

        if (gap > 0)
            sum += particles[j].w * gap * gap * gap;
    }
    density[get_global_id(0)] = sum * 315 / (64 * M_PI_F * pown(radius, 9));
}

kernel void ambient_occlusion(global const float *depth,
                              constant float4 *offsets, global float *light,
                              int samples, float radius, float focal)
{
    int2 at = {get_global_id(0), get_global_id(1)},
         size = {get_global_size(0), get_global_size(1)};
    float2 centre = convert_float2(size) / 2;
    float z = depth[at.y * size.x + at.x], hidden = 0;
    float3 point = (float3)((convert_float2(at) - centre) * z / focal, z);

    for (int k = 0; k < samples; k++) {
        float3 probe = point + radius * offsets[k].xyz;
        int2 pixel = clamp(convert_int2(probe.xy * focal / probe.z + centre),
                           (int2)0, size - 1);
        float seen = depth[pixel.y * size.x + pixel.x];

        if (seen < probe.z)
            hidden += smoothstep(0.0f, 1.0f, radius / (fabs(z - seen) + 1e-4f));
    }
    light[at.y * size.x + at.x] = 1 - hidden / samples;
}

/* The split-sum table for image-based lighting. A sample holds a uniform
 * number and the cosine of its azimuth. */
kernel void integrate_ggx(constant float4 *samples, global float2 *table,
                          int count)
{
    int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
    float nv = (x + 0.5f) / n, rough = (y + 0.5f) / n, a = rough * rough,
          k = a / 2;
    float side = sqrt(1 - nv * nv);
    float2 sum = 0;

    for (int s = 0; s < count; s++) {
        float u = samples[s].x, nh = sqrt((1 - u) / (1 + (a * a - 1) * u));
        float vh = side * sqrt(fmax(1 - nh * nh, 0)) * (2 * samples[s].y - 1) +
                   nv * nh;
        float nl = 2 * vh * nh - nv;

        if (nl > 0) {
            float visible =
                nl * vh / ((nl * (1 - k) + k) * (nv * (1 - k) + k) * nh);
            float f = 1 - vh, fresnel = f * f * f * f * f;

            sum += visible * (float2)(1 - fresnel, fresnel);
        }
    }
    table[y * n + x] = sum / count;
}

/* Springs join each point of a cloth to the 24 around it. */
kernel void cloth_springs(global const float4 *place,
                          global const float4 *speed, global float4 *next_speed,
                          float spacing, float stiffness, float damping,
                          float dt)
{
    int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0),
        i = y * n + x;
    float3 force = {0, -9.81f, 0};

    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++) {
            if ((!dx && !dy) || x + dx < 0 || x + dx >= n || y + dy < 0 ||
                y + dy >= n)
                continue;
            int j = i + dy * n + dx;
            float3 d = place[j].xyz - place[i].xyz;
            float span = length(d),
                  rest = spacing * sqrt((float)(dx * dx + dy * dy));

            d /= span;
            force += d * (stiffness * (span - rest) +
                          damping * dot(speed[j].xyz - speed[i].xyz, d));
        }
    next_speed[i] = speed[i] + (float4)(dt * force, 0);
}

/* Capon's spectrum for an array of 16 sensors, by direction and frequency. */
kernel void capon_spectrum(global const float2 *steering,
                           global const float2 *inverse_covariance,
                           global float *power)
{
    int direction = get_global_id(0), directions = get_global_size(0),
        bin = get_global_id(1);
    float2 a[16];
    float sum = 0;

    for (int i = 0; i < 16; i++)
        a[i] = steering[i * directions + direction];
    for (int i = 0; i < 16; i++) {
        float2 row = 0;

        for (int j = 0; j < 16; j++)
            row +=
                complex_times(inverse_covariance[256 * bin + 16 * i + j], a[j]);
        sum += dot(a[i], row);
    }
    power[bin * directions + direction] = 1 / sum;
}

/* Predistorts a transmitter's samples with a memory polynomial. */
kernel void predistort_samples(global const float2 *in,
                               constant float2 *coefficients,
                               global float2 *out, int taps)
{
    size_t i = get_global_id(0);
    float2 sum = 0;

    for (int t = 0; t < taps; t++) {
        float2 x = in[i + taps - 1 - t], gain = 0;
        float power = dot(x, x);

        for (int order = 4; order >= 0; order--)
            gain = gain * power + coefficients[5 * t + order];
        sum += complex_times(gain, x);
    }
    out[i] = sum;
}

/* Max-log likelihood ratios for a constellation of 64 points. */
kernel void demap_symbols(global const float2 *received,
                          constant float2 *points, global float *ratios,
                          float precision)
{
    size_t i = get_global_id(0);
    float nearest[6][2];

    for (int b = 0; b < 6; b++)
        nearest[b][0] = nearest[b][1] = INFINITY;
#pragma unroll
    for (int p = 0; p < 64; p++) {
        float2 d = received[i] - points[p];

        for (int b = 0; b < 6; b++)
            nearest[b][p >> b & 1] = fmin(nearest[b][p >> b & 1], dot(d, d));
    }
    for (int b = 0; b < 6; b++)
        ratios[6 * i + b] = precision * (nearest[b][1] - nearest[b][0]);
}

float3 rotate_by(float4 q, float3 v)
{
    return v + 2 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

/* Projects three-dimensional Gaussians to conics and radii on the screen. */
kernel void project_gaussians(global const float *means,
                              global const float4 *rotations,
                              global const float *scales, global float4 *conics,
                              global float2 *centres, float focal)
{
    size_t i = get_global_id(0);
    float3 p = vload3(i, means);

    if (p.z < 0.2f) {
        conics[i] = 0;
        return;
    }
    float4 q = normalize(rotations[i]) * (float4)(-1, -1, -1, 1);
    float3 scale = vload3(i, scales) * focal / p.z;
    float3 u = scale * rotate_by(q, (float3)(1, 0, -p.x / p.z));
    float3 v = scale * rotate_by(q, (float3)(0, 1, -p.y / p.z));
    float a = dot(u, u) + 0.3f, b = dot(u, v), c = dot(v, v) + 0.3f;
    float determinant = a * c - b * b, middle = (a + c) / 2;
    float largest = middle + sqrt(fmax(0.1f, middle * middle - determinant));

    conics[i] =
        (float4)((float3)(c, -b, a) / determinant, ceil(3 * sqrt(largest)));
    centres[i] = focal * p.xy / p.z;
}

void spline_weights(float t, float *w)
{
    float s = 1 - t;

    w[0] = s * s * s / 6;
    w[1] = (3 * t * t * t - 6 * t * t + 4) / 6;
    w[2] = (3 * s * s * s - 6 * s * s + 4) / 6;
    w[3] = t * t * t / 6;
}

/* The displacement of each voxel under a free-form deformation. */
kernel void bspline_deformation(global const float4 *controls,
                                global float4 *field, int spacing, int knots)
{
    int3 at = {get_global_id(0), get_global_id(1), get_global_id(2)},
         cell = at / spacing;
    float3 t = convert_float3(at - cell * spacing) / spacing;
    float wx[4], wy[4], wz[4];
    float4 sum = 0;

    spline_weights(t.x, wx);
    spline_weights(t.y, wy);
    spline_weights(t.z, wz);
    for (int k = 0; k < 4; k++)
        for (int j = 0; j < 4; j++)
            for (int i = 0; i < 4; i++)
                sum += wx[i] * wy[j] * wz[k] *
                       controls[((cell.z + k) * knots + cell.y + j) * knots +
                                cell.x + i];
    field[(at.z * get_global_size(1) + at.y) * get_global_size(0) + at.x] = sum;
}

/* The HLL flux between two states of depth, normal and sideways momentum. */
float3 water_flux(float3 l, float3 r)
{
    float ul = l.y / l.x, ur = r.y / r.x, cl = sqrt(9.81f * l.x),
          cr = sqrt(9.81f * r.x);
    float slow = fmin(fmin(ul - cl, ur - cr), 0),
          fast = fmax(fmax(ul + cl, ur + cr), 0);
    float3 fl = ul * l + (float3)(0, 4.905f * l.x * l.x, 0);
    float3 fr = ur * r + (float3)(0, 4.905f * r.x * r.x, 0);

    return (fast * fl - slow * fr + slow * fast * (r - l)) / (fast - slow);
}

kernel void shallow_water(global const float3 *state, global float3 *next,
                          int stride, float courant)
{
    int i = (get_global_id(1) + 1) * stride + get_global_id(0) + 1;
    float3 own = state[i];
    float3 across =
        water_flux(own, state[i + 1]) - water_flux(state[i - 1], own);
    float3 down = water_flux(own.xzy, state[i + stride].xzy) -
                  water_flux(state[i - stride].xzy, own.xzy);

    next[i] = own - courant * (across + down.xzy);
}

float3 fraction_of(float3 v)
{
    return v - floor(v);
}

float3 cell_point(float3 cell)
{
    float3 p = fraction_of(cell * (float3)(0.1231f, 0.1171f, 0.0913f));

    p += dot(p, p.zxy + 27.7f);
    return fraction_of((p.yzx + p.zxy) * p);
}

/* Cellular noise for clouds. */
kernel void worley_volume(global float *density, int octaves, float frequency)
{
    float3 p = frequency *
               (float3)(get_global_id(0), get_global_id(1), get_global_id(2));
    float sum = 0, weight = 0.5f;

    for (int o = 0; o < octaves; o++, p *= 2, weight /= 2) {
        float nearest = 3;

        for (int z = -1; z <= 1; z++)
            for (int y = -1; y <= 1; y++)
                for (int x = -1; x <= 1; x++) {
                    float3 cell = floor(p) + (float3)(x, y, z);
                    float3 d = cell + cell_point(cell) - p;

                    nearest = fmin(nearest, dot(d, d));
                }
        sum += weight * (1 - sqrt(nearest));
    }
    density[(get_global_id(2) * get_global_size(1) + get_global_id(1)) *
                get_global_size(0) +
            get_global_id(0)] = sum;
}

uint to_565(float3 colour)
{
    uint3 c = convert_uint3_sat_rte(clamp(colour, 0.0f, 255.0f) *
                                    (float3)(31, 63, 31) / 255);

    return c.x << 11 | c.y << 5 | c.z;
}

/* Fits a line to the colours of each 4x4 block, and picks four steps on it. */
kernel void compress_texture(global const uchar4 *image, global uint2 *blocks)
{
    int x = get_global_id(0), y = get_global_id(1), across = get_global_size(0);
    float3 colour[16], mean = 0, axis = 1;
    float low = 0, high = 0;
    uint steps = 0;

    for (int k = 0; k < 16; k++) {
        colour[k] = convert_float3(
            image[(4 * y + k / 4) * 4 * across + 4 * x + k % 4].xyz);
        mean += colour[k] / 16;
    }
    for (int pass = 0; pass < 4; pass++) {
        float3 pulled = 1e-3f;

        for (int k = 0; k < 16; k++)
            pulled += (colour[k] - mean) * dot(colour[k] - mean, axis);
        axis = fast_normalize(pulled);
    }
    for (int k = 0; k < 16; k++) {
        low = fmin(low, dot(colour[k] - mean, axis));
        high = fmax(high, dot(colour[k] - mean, axis));
    }
    float scale = 3 / (high - low + 1e-3f);

    for (int k = 0; k < 16; k++)
        steps |=
            convert_uint_sat_rte((dot(colour[k] - mean, axis) - low) * scale)
            << 2 * k;
    blocks[y * across + x] =
        (uint2)(to_565(mean + low * axis) | to_565(mean + high * axis) << 16,
                steps);
}

typedef struct {
    float2 at[3][3];
} link_matrix;

link_matrix link_product(link_matrix a, link_matrix b)
{
    link_matrix c;

    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            c.at[i][j] = 0;
            for (int k = 0; k < 3; k++)
                c.at[i][j] += complex_times(a.at[i][k], b.at[k][j]);
        }
    return c;
}

/* The action at each site of a four-dimensional SU(3) lattice. */
kernel void plaquette_action(global const link_matrix *links,
                             global float *action, int side)
{
    int site = get_global_id(0), sites = get_global_size(0), ahead[4];
    float sum = 0;

    for (int mu = 0, stride = 1; mu < 4; mu++, stride *= side)
        ahead[mu] =
            site + (site / stride % side == side - 1 ? 1 - side : 1) * stride;
    for (int mu = 1; mu < 4; mu++)
        for (int nu = 0; nu < mu; nu++) {
            link_matrix a = link_product(links[mu * sites + site],
                                         links[nu * sites + ahead[mu]]);
            link_matrix b = link_product(links[nu * sites + site],
                                         links[mu * sites + ahead[nu]]);

            for (int i = 0; i < 3; i++)
                for (int j = 0; j < 3; j++)
                    sum += dot(a.at[i][j], b.at[i][j]);
        }
    action[site] = 6 - sum / 3;
}

kernel void sharpe_ratios(global const float *weights,
                          constant float *covariance, constant float *expected,
                          global float *ratio)
{
    size_t portfolio = get_global_id(0);
    float w[48], gain = 0, variance = 0;

    for (int i = 0; i < 48; i++)
        w[i] = weights[i * get_global_size(0) + portfolio];
    for (int i = 0; i < 48; i++) {
        float exposure = 0;

        for (int j = 0; j < 48; j++)
            exposure += covariance[48 * i + j] * w[j];
        variance += w[i] * exposure;
        gain += w[i] * expected[i];
    }
    ratio[portfolio] = gain * rsqrt(variance);
}

/* Product quantization: the nearest of 256 codes to each part of a vector. */
kernel void encode_subvectors(global const float8 *vectors,
                              global const float8 *codebooks,
                              global uchar *codes)
{
    int part = get_global_id(1),
        i = get_global_id(0) * get_global_size(1) + part;
    float8 v = vectors[i];
    float least = INFINITY;
    int best = 0;

    for (int c = 0; c < 256; c++) {
        float8 d = v - codebooks[256 * part + c];
        float squared = dot(d.lo, d.lo) + dot(d.hi, d.hi);

        if (squared < least) {
            least = squared;
            best = c;
        }
    }
    codes[i] = best;
}

/* Flies spinning golf balls, with drag and lift, until they land. */
kernel void golf_carries(global const float *forward,
                         global const float *upward, global const float4 *spins,
                         global float2 *landing, float dt)
{
    size_t i = get_global_id(0);
    float3 p = 0, v = {forward[i], 0, upward[i]}, spin = spins[i].xyz;

    for (int step = 0; step < 2000 && p.z >= 0; step++) {
        v += dt * (0.08f * cross(spin, v) - 0.0047f * fast_length(v) * v -
                   (float3)(0, 0, 9.81f));
        p += dt * v;
        spin *= 1 - 0.04f * dt;
    }
    landing[i] = p.xy;
}

/* Damped Gauss-Newton steps on the reprojection error of each point. */
kernel void triangulate_points(global const float2 *seen,
                               constant float4 *cameras, global float4 *points,
                               int views, int steps)
{
    size_t i = get_global_id(0);
    float4 p = {0, 0, 5, 1};

    for (int step = 0; step < steps; step++) {
        float3 a = {1, 0, 0}, b = {0, 1, 0}, c = {0, 0, 1}, gradient = 0;

        for (int v = 0; v < views; v++) {
            constant float4 *m = cameras + 3 * v;
            float inverse = 1 / dot(m[2], p);
            float2 image = inverse * (float2)(dot(m[0], p), dot(m[1], p));
            float2 error = seen[v * get_global_size(0) + i] - image;
            float3 ju = inverse * (m[0] - image.x * m[2]).xyz,
                   jv = inverse * (m[1] - image.y * m[2]).xyz;

            a += ju.x * ju + jv.x * jv;
            b += ju.y * ju + jv.y * jv;
            c += ju.z * ju + jv.z * jv;
            gradient += error.x * ju + error.y * jv;
        }
        p.xyz += (gradient.x * cross(b, c) + gradient.y * cross(c, a) +
                  gradient.z * cross(a, b)) /
                 dot(a, cross(b, c));
    }
    points[i] = p;
}

/* Each stock's slope against the market over a moving window. */
kernel void rolling_beta(global const float *stocks, global const float *market,
                         global float *beta, int days, int window)
{
    int day = get_global_id(0), stock = get_global_id(1);
    float sx = 0, sy = 0, sxx = 0, sxy = 0;

    for (int t = day; t < day + window; t++) {
        float x = market[t], y = stocks[stock * days + t];

        sx += x;
        sy += y;
        sxx += x * x;
        sxy += x * y;
    }
    beta[stock * get_global_size(0) + day] =
        (window * sxy - sx * sy) / (window * sxx - sx * sx);
}

/* The signed distance to a smooth union of rounded boxes of one size. */
kernel void blend_rounded_boxes(global const float *points,
                                constant float *rounding,
                                constant float *centres, global float *field,
                                int count)
{
    float3 p = vload3(get_global_id(0), points);
    float joined = 10;

    for (int k = 0; k < count; k++) {
        float radius = fabs(rounding[k]);
        float3 q = fabs(p - vload3(k, centres)) - 0.3f + radius;
        float d =
            length(fmax(q, 0)) + fmin(fmax(q.x, fmax(q.y, q.z)), 0) - radius;
        float overlap = fmax(0.1f - fabs(joined - d), 0);

        joined = fmin(joined, d) - 2.5f * overlap * overlap;
    }
    field[get_global_id(0)] = joined;
}

/* One bounce of light between all patches. The w of a centre is its area. */
kernel void gather_radiosity(global const float4 *centres,
                             global const float4 *normals,
                             global const float *emitted,
                             global float *gathered, int count)
{
    int i = get_global_id(0);
    float3 own = centres[i].xyz, facing = normals[i].xyz;
    float sum = 0;

    for (int j = 0; j < count; j++) {
        float3 d = centres[j].xyz - own;
        float out = dot(facing, d), in = -dot(normals[j].xyz, d),
              squared = dot(d, d);

        if (out > 0 && in > 0)
            sum += emitted[j] * centres[j].w * out * in /
                   (squared * (M_PI_F * squared + centres[j].w));
    }
    gathered[i] = sum;
}
