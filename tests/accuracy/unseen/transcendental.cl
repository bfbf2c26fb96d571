/* Kernels limited by exponentials, logarithms, roots and trigonometry. */

float next_fraction(uint *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return ((*state >> 8) + 1) * 0x1p-24f;
}

/* A call that a barrier knocks out, under Heston's random volatility. */
kernel void heston_barrier(global const uint *seeds, global float *payoff,
                           int steps, float strike, float ceiling,
                           float correlation)
{
    uint state = seeds[get_global_id(0)];
    float spot = 100, variance = 0.04f, dt = 1.0f / steps;

    for (int t = 0; t < steps && spot < ceiling; t++) {
        float radius = sqrt(-2 * log(next_fraction(&state))),
              angle = 2 * next_fraction(&state);
        float a = radius * cospi(angle);
        float b = correlation * a +
                  sqrt(1 - correlation * correlation) * radius * sinpi(angle);
        float v = fmax(variance, 0), spread = sqrt(v * dt);

        spot *= exp((0.03f - v / 2) * dt + spread * a);
        variance += 1.5f * (0.04f - v) * dt + 0.4f * spread * b;
    }
    payoff[get_global_id(0)] = spot < ceiling ? fmax(spot - strike, 0) : 0;
}

/* Hagan's approximation of the SABR smile, by strike and parameter set. */
kernel void sabr_smiles(global const float *forward, global const float *alpha,
                        global const float *nu, global const float *rho,
                        global float *smile, float beta, float years)
{
    int set = get_global_id(1);
    float k = 0.005f + 0.0005f * get_global_id(0), f = forward[set];
    float a = alpha[set], v = nu[set], r = rho[set], b = 1 - beta;
    float moneyness = log(f / k), scale = pow(f * k, b / 2),
          z = v / a * scale * moneyness;
    float ratio =
        fabs(z) < 1e-4f
            ? 1
            : z / log((sqrt(1 - 2 * r * z + z * z) + z - r) / (1 - r));
    float drift = b * b * a * a / (24 * scale * scale) +
                  r * beta * v * a / (4 * scale) + (2 - 3 * r * r) * v * v / 24;

    smile[set * get_global_size(0) + get_global_id(0)] =
        a * ratio * (1 + drift * years) /
        (scale * (1 + b * b * moneyness * moneyness / 24));
}

/* The misfit of each Nelson-Siegel-Svensson yield curve. */
kernel void svensson_errors(global const float *parameters,
                            constant float *maturity, constant float *yield,
                            global float *misfit, int bonds)
{
    global const float *p = parameters + 6 * get_global_id(0);
    float sum = 0;

    for (int b = 0; b < bonds; b++) {
        float x = maturity[b] / p[4], y = maturity[b] / p[5],
              slope = -expm1(-x) / x;
        float error = p[0] + p[1] * slope + p[2] * (slope - exp(-x)) -
                      p[3] * (expm1(-y) / y + exp(-y)) - yield[b];

        sum += error * error;
    }
    misfit[get_global_id(0)] = sum;
}

/* Single Rayleigh scattering, in kilometres. */
kernel void sky_scattering(global float4 *sky, int view_steps, int sun_steps)
{
    const float3 sun = {0, 0.28f, 0.96f},
                 scattering = {0.0058f, 0.0135f, 0.0331f};
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    float3 ray = normalize((float3)(x - width / 2, y + 1, width)), light = 0;
    float near = 6360 * ray.y, depth = 0;
    float stride =
        (sqrt(near * near + 6420.0f * 6420 - 6360.0f * 6360) - near) /
        view_steps;

    for (int i = 0; i < view_steps; i++) {
        float3 p = (float3)(0, 6360, 0) + (i + 0.5f) * stride * ray;
        float air = stride * exp((6360 - length(p)) / 8), shade = 0;

        depth += air;
        for (int j = 0; j < sun_steps; j++)
            shade += 20 * exp((6360 - length(p + (j + 0.5f) * 20 * sun)) / 8);
        light += air * exp(-scattering * (depth + shade));
    }
    sky[y * width + x] =
        (float4)(light * scattering * (1 + pown(dot(ray, sun), 2)), 1);
}

/* Each face of the cube has three axes: right, down and forward. */
kernel void panorama_to_cube(read_only image2d_t panorama,
                             constant float4 *axes, global uchar4 *faces)
{
    const sampler_t smooth =
        CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
    int x = get_global_id(0), y = get_global_id(1), face = get_global_id(2),
        n = get_global_size(0);
    float3 d = normalize(((2 * x + 1.0f) / n - 1) * axes[3 * face].xyz +
                         ((2 * y + 1.0f) / n - 1) * axes[3 * face + 1].xyz +
                         axes[3 * face + 2].xyz);
    float2 at = {atan2pi(d.z, d.x) / 2 + 0.5f, acospi(clamp(d.y, -1.0f, 1.0f))};

    faces[(face * n + y) * n + x] =
        convert_uchar4_sat(255 * read_imagef(panorama, smooth, at));
}

/* Converts HDR video from the perceptual quantizer to hybrid log-gamma. */
kernel void pq_to_hlg(global const ushort4 *in, global ushort4 *out)
{
    size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    float3 p = powr(convert_float3(in[i].xyz) / 1023, 1 / 78.84375f);
    float3 light =
        10 * powr(fmax(p - 0.8359375f, 0) / (18.8515625f - 18.6875f * p),
                  1 / 0.1593017578f);
    float luma = dot(light, (float3)(0.2627f, 0.678f, 0.0593f));
    float3 scene = fmin(light * powr(luma + 1e-6f, -1 / 6.0f), 1);
    float3 signal = select(
        0.17883277f * log(fmax(12 * scene - 0.28466892f, 1e-6f)) + 0.55991073f,
        sqrt(3 * scene), scene <= 1 / 12.0f);

    out[i] = (ushort4)(convert_ushort3_sat_rte(1023 * signal), in[i].w);
}

/* The periodogram of a star's unevenly sampled brightness. */
kernel void lomb_scargle(constant float *time, constant float *flux,
                         global float *power, int count, float spacing)
{
    float omega = spacing * (get_global_id(0) + 1), s2 = 0, c2 = 0;
    float2 fit = 0, norm = 0;

    for (int j = 0; j < count; j++) {
        s2 += sin(2 * omega * time[j]);
        c2 += cos(2 * omega * time[j]);
    }
    float shift = atan2(s2, c2) / 2;

    for (int j = 0; j < count; j++) {
        float c, s = sincos(omega * time[j] - shift, &c);

        fit += flux[j] * (float2)(c, s);
        norm += (float2)(c * c, s * s);
    }
    power[get_global_id(0)] = dot(fit, fit / norm) / 2;
}

/* A voice holds its pitch, modulating ratio, depth and rate of decay. */
kernel void fm_synthesis(constant float4 *voices, global float *out, int count,
                         float sample_rate)
{
    float t = get_global_id(0) / sample_rate, sum = 0;

    for (int v = 0; v < count; v++) {
        float phase = 2 * M_PI_F * 1000 * voices[v].x * t,
              level = exp(-4 * voices[v].w * t);

        sum += level * sin(phase + 5 * voices[v].z * level *
                                       sin(4 * voices[v].y * phase));
    }
    out[get_global_id(0)] = tanh(sum / 16);
}

/* A phase vocoder's analysis: the level and true frequency of each bin. */
kernel void vocoder_analysis(global const float2 *spectra, global float2 *out,
                             float advance)
{
    int bin = get_global_id(0), bins = get_global_size(0),
        i = get_global_id(1) * bins + bin;
    float2 before = spectra[i], now = spectra[i + bins];
    float turned =
        atan2(now.y, now.x) - atan2(before.y, before.x) - bin * advance;

    out[i] = (float2)(20 * log10(hypot(now.x, now.y) + 1e-9f),
                      bin + remainder(turned, 2 * M_PI_F) / advance);
}

/* Forms a synthetic-aperture radar image from range-compressed pulses. */
kernel void focus_radar(constant float4 *antenna, global const float2 *echoes,
                        global float2 *image, int pulses, int bins,
                        float wavenumber)
{
    int x = get_global_id(0), y = get_global_id(1);
    float3 ground = {0.5f * x, 0.5f * y, 0};
    float2 sum = 0;

    for (int p = 0; p < pulses; p++) {
        float range = fast_distance(antenna[p].xyz, ground);
        float2 echo = echoes[p * bins + min((int)range, bins - 1)];
        float c = native_cos(wavenumber * range),
              s = native_sin(wavenumber * range);

        sum += (float2)(echo.x * c - echo.y * s, echo.x * s + echo.y * c);
    }
    image[y * get_global_size(0) + x] = sum;
}

kernel void mish_backward(global const float *in, global const float *upstream,
                          global float *gradient)
{
    size_t i = get_global_id(0);
    float x = in[i], t = tanh(log1p(exp(x)));

    gradient[i] = upstream[i] * (t + x * (1 - t * t) / (1 + exp(-x)));
}

/* The Fourier features of each coordinate that a radiance field takes in. */
kernel void positional_features(global const float *coordinates,
                                global float2 *features, int octaves)
{
    size_t i = get_global_id(0);

    for (int k = 0; k < octaves; k++) {
        float angle = ldexp(coordinates[i], k) * M_PI_F;

        features[k * get_global_size(0) + i] = (float2)(sin(angle), cos(angle));
    }
}

/* The entropy of each point's neighbours, as in fitting t-SNE's bandwidths. */
kernel void neighbour_entropy(global const float2 *points,
                              global float *entropy, int count, float width)
{
    int i = get_global_id(0);
    float total = 0, weighted = 0;

    for (int j = 0; j < count; j++) {
        float2 d = points[j] - points[i];
        float energy = dot(d, d) / (width * width),
              p = j == i ? 0 : exp(-energy);

        total += p;
        weighted += p * energy;
    }
    entropy[i] = log(total) + weighted / total;
}

/* The evidence for each beta prior, given the successes in several trials. */
kernel void beta_binomial_evidence(global const float *alpha,
                                   global const float *beta,
                                   constant int *successes,
                                   constant int *attempts,
                                   global float *evidence, int trials)
{
    size_t i = get_global_id(0);
    float a = alpha[i], b = beta[i],
          sum = trials * (lgamma(a + b) - lgamma(a) - lgamma(b));

    for (int t = 0; t < trials; t++)
        sum += lgamma(a + successes[t]) +
               lgamma(b + attempts[t] - successes[t]) -
               lgamma(a + b + attempts[t]);
    evidence[i] = sum;
}

/* Ground-level pollution downwind of chimneys: x, y, height and strength. */
kernel void gaussian_plumes(constant float4 *chimneys,
                            global float *concentration, int count, float wind)
{
    float2 at = {get_global_id(0), get_global_id(1)};
    float sum = 0;

    for (int k = 0; k < count; k++) {
        float2 d = 10 * (at - chimneys[k].xy);

        if (d.x <= 0)
            continue;
        float wide = 0.128f * pow(d.x, 0.9f), tall = 0.093f * pow(d.x, 0.85f);
        float2 off = {d.y / wide, 0.1f * chimneys[k].z / tall};

        sum += chimneys[k].w * exp(-dot(off, off) / 2) /
               (M_PI_F * wind * wide * tall);
    }
    concentration[get_global_id(1) * get_global_size(0) + get_global_id(0)] =
        sum;
}

/* Solves the psychrometric equation by Newton's method. */
kernel void wet_bulb(global const float *kelvin, global const float *humidity,
                     global const float *pressure, global float *out)
{
    size_t i = get_global_id(0);
    float dry = kelvin[i] - 273.15f, wet = dry, gamma = 6.6e-4f * pressure[i];
    float vapour = humidity[i] * 6.112f * exp(17.62f * dry / (243.12f + dry));

    for (int step = 0; step < 10; step++) {
        float saturated = 6.112f * exp(17.62f * wet / (243.12f + wet));
        float change = (saturated - gamma * (dry - wet) - vapour) /
                       (saturated * 4283.8f / pown(243.12f + wet, 2) + gamma);

        wet -= change;
        if (fabs(change) < 1e-3f)
            break;
    }
    out[i] = wet;
}

kernel void shade_hills(global const float *height, global uchar *shade,
                        float cell, float zenith, float azimuth)
{
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    int i = (y + 1) * (width + 2) + x + 1;
    float east = (height[i + 1] - height[i - 1]) / (2 * cell);
    float south = (height[i + width + 2] - height[i - width - 2]) / (2 * cell);
    float slope = atan(hypot(east, south)), aspect = atan2(south, -east);

    shade[y * width + x] = convert_uchar_sat(
        255 * (cos(zenith) * cos(slope) +
               sin(zenith) * sin(slope) * cos(azimuth - aspect)));
}

/* Each atom's term of Debye's scattering sum, by wavenumber and atom. */
kernel void debye_scattering(global const float4 *atoms, global float *terms,
                             int count, float spacing)
{
    int i = get_global_id(1);
    float q = spacing * (get_global_id(0) + 1), sum = 0;

    for (int j = 0; j < count; j++) {
        float qr = q * distance(atoms[i].xyz, atoms[j].xyz);

        sum += atoms[j].w * (j == i ? 1 : sin(qr) / qr);
    }
    terms[i * get_global_size(0) + get_global_id(0)] = atoms[i].w * sum;
}

/* The trough of a drug taken by mouth at even intervals, for each patient. */
kernel void trough_levels(global const float4 *patients, global float *trough,
                          int doses, float interval)
{
    float4 p = patients[get_global_id(0)];
    float weight = 45 + 60 * p.x, volume = 0.6f * weight * p.y;
    float eliminate = 0.3f * p.z * native_powr(weight / 70, 0.75f) / volume,
          absorb = 1.2f + p.w;
    float sum = 0;

    for (int d = 1; d <= doses; d++)
        sum += native_exp(-eliminate * d * interval) -
               native_exp(-absorb * d * interval);
    trough[get_global_id(0)] =
        100 * absorb * sum / (volume * (absorb - eliminate));
}

/* The complete intersection-over-union loss of boxes: centre, then size. */
kernel void box_regression_loss(global const float4 *predicted,
                                global const float4 *actual, global float *loss)
{
    float4 a = predicted[get_global_id(0)], b = actual[get_global_id(0)];

    a.xy = 1 / (1 + exp(-a.xy));
    a.zw = 0.3f * exp(a.zw);
    float2 apart = fabs(a.xy - b.xy), reach = (a.zw + b.zw) / 2;
    float2 common = clamp(reach - apart, (float2)0, fmin(a.zw, b.zw)),
           hull = fmax(reach + apart, fmax(a.zw, b.zw));
    float both = common.x * common.y,
          missed = 1 - both / (a.z * a.w + b.z * b.w - both);
    float shape = pown(M_2_PI_F * (atan(b.z / b.w) - atan(a.z / a.w)), 2);

    loss[get_global_id(0)] = missed + dot(apart, apart) / dot(hull, hull) +
                             shape * shape / (missed + shape + 1e-7f);
}
