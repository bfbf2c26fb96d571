/* Kernels limited by transcendental functions. */

float sigmoid(float x)
{
    return 1 / (1 + exp(-x));
}

kernel void lstm_gates(global const float *gates, global const float *cell,
                       global float *next_cell, global float *hidden, int n)
{
    int i = get_global_id(0);
    float c = sigmoid(gates[i]) * cell[i] +
              sigmoid(gates[n + i]) * tanh(gates[2 * n + i]);

    next_cell[i] = c;
    hidden[i] = sigmoid(gates[3 * n + i]) * tanh(c);
}

kernel void gerstner_waves(constant float4 *waves, global float4 *out,
                           float time, int count)
{
    float2 p = 0.05f * (float2)(get_global_id(0), get_global_id(1));
    float4 sum = (float4)(p, 0, 1);

    for (int i = 0; i < count; i++) {
        float4 w = waves[i];
        float c,
            s = sincos(dot(w.xy, p) - sqrt(9.81f * length(w.xy)) * time + w.w,
                       &c);

        sum.xyz += 0.05f * w.z * (float3)(c * w.xy, s);
    }
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum;
}

kernel void planck_radiance(global const float *temperatures,
                            global const float *response, global float *out,
                            int bands)
{
    float t = temperatures[get_global_id(0)], sum = 0;

    for (int b = 0; b < bands; b++) {
        float microns = 1 + 0.1f * b;

        sum += response[b] * 1.191e8f /
               (pown(microns, 5) * expm1(14388 / (microns * t)));
    }
    out[get_global_id(0)] = sum;
}

kernel void focal_loss(global const float *logits, global const uchar *labels,
                       global float *out, float alpha, float gamma)
{
    int i = get_global_id(0);
    float x = labels[i] ? logits[i] : -logits[i], loss = log1p(exp(-x));

    out[i] =
        (labels[i] ? alpha : 1 - alpha) * pow(1 - exp(-loss), gamma) * loss;
}

kernel void daily_sunshine(global float *out, int samples, float declination)
{
    float latitude = radians(0.5f * get_global_id(1) - 90),
          longitude = radians(0.5f * get_global_id(0)), sum = 0;

    for (int s = 0; s < samples; s++) {
        float hour = 2 * M_PI_F * s / samples + longitude;
        float height = sin(latitude) * sin(declination) +
                       cos(latitude) * cos(declination) * cos(hour);

        if (height > 0.01f)
            sum += height * powr(0.7f, powr(1 / height, 0.678f));
    }
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] =
        1353 * sum / samples;
}

kernel void steered_gabor(global const float *in, global const float *angles,
                          global float *out, int pitch, float frequency)
{
    int x = get_global_id(0), y = get_global_id(1);
    float angle = angles[y * get_global_size(0) + x], c = cos(angle),
          s = sin(angle), sum = 0;

    for (int j = -6; j <= 6; j++) {
        for (int i = -6; i <= 6; i++) {
            float u = i * c + j * s, v = j * c - i * s;

            sum += in[(y + 6 + j) * pitch + x + 6 + i] *
                   native_exp(-0.05f * u * u - 0.02f * v * v) *
                   native_cos(frequency * u);
        }
    }
    out[y * get_global_size(0) + x] = sum;
}

kernel void to_spherical(global const float4 *points, global float4 *out)
{
    float4 p = points[get_global_id(0)];
    float range = length(p.xyz);

    out[get_global_id(0)] = (float4)(range, atan2(p.y, p.x), acos(p.z / range),
                                     10 * log10(fabs(p.w) + 1));
}

kernel void arrhenius_rates(global const float *temperatures,
                            global const float *reactions, global float *out,
                            int count)
{
    float t = temperatures[get_global_id(0)], heat = 0;

    for (int r = 0; r < count; r++) {
        float3 k = vload3(r, reactions);
        float rate = k.x * pow(t / 300, k.y) * exp(-5000 * k.z / t);

        heat += rate / (1 + rate);
    }
    out[get_global_id(0)] = heat;
}

/* Samples the Mandelbulb's distance estimate at a few depths. */
kernel void mandelbulb_slices(global float *out, int iterations, int slices)
{
    float nearest = INFINITY;

    for (int s = 0; s < slices; s++) {
        float3 c = (float3)(get_global_id(0) / 400.0f - 1.6f,
                            get_global_id(1) / 300.0f - 1.2f, 0.1f + 0.2f * s),
               z = c;
        float r = length(z), slope = 1;

        for (int i = 0; i < iterations && r < 2; i++) {
            float theta = 8 * acos(z.z / r), phi = 8 * atan2(z.y, z.x),
                  power = pow(r, 7);

            slope = 8 * power * slope + 1;
            z = c + power * r *
                        (float3)(sin(theta) * cos(phi), sin(theta) * sin(phi),
                                 cos(theta));
            r = length(z);
        }
        nearest = fmin(nearest, 0.5f * log(r) * r / slope);
    }
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = nearest;
}

kernel void credit_losses(global const float *probabilities,
                          global const float *correlations,
                          global const float *scenarios, global float *out,
                          int count)
{
    float t = sqrt(-2 * log(probabilities[get_global_id(0)])),
          rho = correlations[get_global_id(0)], sum = 0;
    float threshold =
        (2.30753f + 0.27061f * t) / (1 + t * (0.99229f + 0.04481f * t)) - t;

    for (int s = 0; s < count; s++)
        sum += 0.5f * erfc((sqrt(rho) * scenarios[s] - threshold) *
                           rsqrt(2 * (1 - rho)));
    out[get_global_id(0)] = sum / count;
}

/* The sum-product update of parity checks of degree 12. */
kernel void check_node_update(global const float *in, global float *out, int n)
{
    int id = get_global_id(0);
    float t[12], product = 1;

    for (int e = 0; e < 12; e++) {
        t[e] = tanh(in[e * n + id] / 2);
        product *= t[e];
    }
    for (int e = 0; e < 12; e++)
        out[e * n + id] = 2 * atanh(clamp(product / t[e], -0.9999f, 0.9999f));
}

kernel void sinc_resample(global const float *times, global const float *signal,
                          global float *out, int reach, float duration)
{
    float t = reach + duration * (get_global_id(0) + times[get_global_id(0)]) /
                          get_global_size(0),
          sum = 0;
    int centre = t;

    for (int k = 1 - reach; k <= reach; k++) {
        float d = t - (centre + k);
        float window = 0.54f + 0.46f * cospi(d / reach);

        sum += signal[centre + k] * window *
               (d == 0 ? 1 : sinpi(d) / (M_PI_F * d));
    }
    out[get_global_id(0)] = sum;
}

kernel void jensen_shannon(global const float *documents,
                           global const float *topics, global float *out,
                           int words, int count)
{
    int id = get_global_id(0), n = get_global_size(0);

    for (int t = 0; t < count; t++) {
        float sum = 0;

        for (int w = 0; w < words; w++) {
            float p = documents[w * n + id], q = topics[t * words + w],
                  m = log2((p + q) / 2);

            sum += p * (log2(p) - m) + q * (log2(q) - m);
        }
        out[t * n + id] = sum / 2;
    }
}
