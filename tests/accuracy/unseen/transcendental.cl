/* Kernels limited by transcendental functions. */

kernel void gelu_backward(global const float *in, global const float *gradient,
                          global float *out)
{
    int i = get_global_id(0);
    float x = in[i], cdf = 0.5f * (1 + erf(x * M_SQRT1_2_F));

    out[i] = gradient[i] * (cdf + 0.39894228f * x * exp(-0.5f * x * x));
}

kernel void rotary_embedding(global const float2 *in, global float2 *out,
                             float base)
{
    int pair = get_global_id(0), pairs = get_global_size(0),
        token = get_global_id(2);
    int i = (token * get_global_size(1) + get_global_id(1)) * pairs + pair;
    float angle = token * pow(base, -(float)pair / pairs);
    float c = cos(angle), s = sin(angle);
    float2 v = in[i];

    out[i] = (float2)(v.x * c - v.y * s, v.x * s + v.y * c);
}

kernel void srgb_to_lab(global const uchar4 *in, global float4 *out)
{
    int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    float3 c = convert_float3(in[i].xyz) / 255;

    c = select(c / 12.92f, powr((c + 0.055f) / 1.055f, (float3)2.4f),
               c > 0.04045f);
    float3 f = (float3)(dot(c, (float3)(0.4339f, 0.3762f, 0.1899f)),
                        dot(c, (float3)(0.2126f, 0.7152f, 0.0722f)),
                        dot(c, (float3)(0.0177f, 0.1095f, 0.8728f)));

    f = select(7.787f * f + 16.0f / 116, cbrt(f), f > 0.008856f);
    out[i] =
        (float4)(116 * f.y - 16, 500 * (f.x - f.y), 200 * (f.y - f.z), 1.0f);
}

kernel void hodgkin_huxley(global const float *currents, global float *voltages,
                           float dt, int steps)
{
    float current = currents[get_global_id(0)];
    float v = -65, m = 0.05f, h = 0.6f, n = 0.32f;

    for (int i = 0; i < steps; i++) {
        float a = -0.1f * (v + 40), b = -0.1f * (v + 55);
        float open_m = a != 0 ? a / expm1(a) : 1;
        float open_n = b != 0 ? 0.1f * b / expm1(b) : 0.1f;

        m += dt * (open_m * (1 - m) - 4 * exp(-(v + 65) / 18) * m);
        h += dt * (0.07f * exp(-(v + 65) / 20) * (1 - h) -
                   h / (1 + exp(-(v + 35) / 10)));
        n += dt * (open_n * (1 - n) - 0.125f * exp(-(v + 65) / 80) * n);
        v += dt * (current - 120 * m * m * m * h * (v - 50) -
                   36 * n * n * n * n * (v + 77) - 0.3f * (v + 54.4f));
    }
    voltages[get_global_id(0)] = v;
}

kernel void fresnel_hologram(constant float4 *sources, global float *phases,
                             float pitch, float wavenumber, int count)
{
    int x = get_global_id(0), y = get_global_id(1);
    float3 p = (float3)(x * pitch, y * pitch, 0.0f);
    float re = 0, im = 0;

    for (int i = 0; i < count; i++) {
        float3 d = p - sources[i].xyz;
        float r = native_sqrt(dot(d, d)),
              amplitude = native_divide(sources[i].w, r);

        re += amplitude * native_cos(wavenumber * r);
        im += amplitude * native_sin(wavenumber * r);
    }
    phases[y * get_global_size(0) + x] = atan2(im, re);
}

kernel void ewald_real(global const float4 *ions, global float *energies,
                       int count, float box, float alpha)
{
    int id = get_global_id(0);
    float4 own = ions[id];
    float sum = 0;

    for (int j = 0; j < count; j++) {
        float3 d = own.xyz - ions[j].xyz;

        d -= box * rint(d / box);
        float r = sqrt(dot(d, d));

        if (j != id)
            sum += ions[j].w * erfc(alpha * r) / r;
    }
    energies[id] = own.w * sum;
}

kernel void mixture_likelihood(global const float2 *points,
                               global const float2 *means,
                               global const float *variances, global float *out,
                               int components)
{
    float2 p = points[get_global_id(0)];
    float total = -1e30f;

    for (int k = 0; k < components; k++) {
        float2 d = p - means[k];
        float term =
            -0.5f * dot(d, d) / variances[k] - log(2 * M_PI_F * variances[k]);

        total = fmax(total, term) + log1p(exp(-fabs(total - term)));
    }
    out[get_global_id(0)] = total - log((float)components);
}

/* Projects an equirectangular panorama. */
kernel void fisheye_view(read_only image2d_t panorama,
                         write_only image2d_t view, float half_angle)
{
    const sampler_t sampler =
        CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 p = (2 * convert_float2(at) + 1) / (float)get_image_width(view) - 1;
    float r = length(p);
    float4 colour = 0;

    if (r <= 1) {
        float theta = r * half_angle, phi = atan2(p.y, p.x);
        float longitude = atan2pi(sin(theta) * cos(phi), cos(theta));
        float latitude = asinpi(sin(theta) * sin(phi));

        colour = read_imagef(panorama, sampler,
                             (float2)(0.5f * longitude, latitude) + 0.5f);
    }
    write_imagef(view, at, colour);
}

kernel void negative_binomial(global const int *counts,
                              global const float *log_means,
                              global const float *dispersions,
                              global float *log_masses)
{
    int i = get_global_id(0);
    float k = counts[i], r = dispersions[i],
          log_total = log(r + exp(log_means[i]));

    log_masses[i] = lgamma(k + r) - lgamma(r) - lgamma(k + 1) +
                    r * (log(r) - log_total) + k * (log_means[i] - log_total);
}
