/* Applications of clFFT. Each transforms once before its region, so that the
 * library has built its kernels and made its buffers. */
#include "tests/applications/harness.h"

#include <clFFT.h>

/* Complex, single precision and in place, which are clFFT's defaults. */
static clfftPlanHandle open_plan(cl_command_queue queue, clfftDim dimensions,
                                 const size_t *lengths, size_t batch)
{
    /* The library lacks clfftInitSetupData, which -O0 would not inline. */
    clfftSetupData version = {clfftVersionMajor, clfftVersionMinor,
                              clfftVersionPatch, 0};
    clfftPlanHandle plan;

    CL(clfftSetup(&version));
    CL(clfftCreateDefaultPlan(&plan, the_context(), dimensions, lengths));
    CL(clfftSetPlanBatchSize(plan, batch));
    CL(clfftBakePlan(plan, 1, &queue, NULL, NULL));
    return plan;
}

static void close_plan(clfftPlanHandle plan)
{
    CL(clfftDestroyPlan(&plan));
    CL(clfftTeardown());
}

static void transform(cl_command_queue queue, clfftPlanHandle plan,
                      clfftDirection direction, cl_mem data)
{
    CL(clfftEnqueueTransform(plan, direction, 1, &queue, 0, NULL, NULL, &data,
                             NULL, NULL));
}

static void convolution(void)
{
    enum {
        SIDE = 1024,
        N = SIDE * SIDE,
        BYTES = FLOATS(2 * N),
        PICTURES = 3
    };
    const size_t lengths[] = {SIDE, SIDE};
    const float shift[] = {0, 0, 1, 0};
    float *from = new_host_floats(2 * N, PINNED), *to = new_host(BYTES, PINNED);
    cl_mem picture = new_buffer(BYTES, NULL), filter = new_buffer(BYTES, NULL);
    cl_command_queue queue = new_queue(0);
    clfftPlanHandle plan = open_plan(queue, CLFFT_2D, lengths, 1);

    use_kernels("glue.cl");
    cl_kernel multiply = KERNEL("multiply_spectra", picture, filter);
    fill(queue, filter, 0, BYTES);
    upload(queue, filter, shift, sizeof shift);
    transform(queue, plan, CLFFT_FORWARD, filter);
    transform(queue, plan, CLFFT_BACKWARD, picture);
    finish(queue);
    while (region())
        for (size_t p = 0; p < PICTURES; p++) {
            upload(queue, picture, from, BYTES);
            transform(queue, plan, CLFFT_FORWARD, picture);
            launch(queue, multiply, line(N, 256));
            transform(queue, plan, CLFFT_BACKWARD, picture);
            download_now(queue, to, picture, BYTES);
        }
    EXPECT_NEAR(to[12], from[10]);
    close_plan(plan);
}

static void spectrum(void)
{
    enum {
        BINS = 512,
        WINDOWS = 256,
        BYTES = FLOATS(2 * BINS * WINDOWS),
        CHANNELS = 24
    };
    const size_t length = BINS;
    cl_mem recording = new_buffer(CHANNELS * BYTES, NULL),
           windows = new_buffer(BYTES, NULL);
    cl_mem power = new_buffer(FLOATS(BINS), NULL);
    float *spectra = new_host(FLOATS(CHANNELS * BINS), PINNED);
    cl_command_queue queue = new_queue(0);
    clfftPlanHandle plan = open_plan(queue, CLFFT_1D, &length, WINDOWS);

    use_kernels("glue.cl");
    cl_kernel average = KERNEL("mean_power", windows, power, WINDOWS);
    transform(queue, plan, CLFFT_FORWARD, windows);
    finish(queue);
    while (region()) {
        for (size_t c = 0; c < CHANNELS; c++) {
            CL(clEnqueueCopyBuffer(queue, recording, windows, c * BYTES, 0,
                                   BYTES, 0, NULL, NULL));
            transform(queue, plan, CLFFT_FORWARD, windows);
            launch(queue, average, line(BINS, 64));
            download(queue, spectra + c * BINS, power, FLOATS(BINS));
        }
        finish(queue);
    }
    EXPECT_NEAR(spectra[BINS], 0.5 * BINS * BINS);
    close_plan(plan);
}

const struct application clfft_applications[] = {
    {"clfft-convolution", .run = convolution},
    {"clfft-spectrum", .run = spectrum},
    {0},
};
