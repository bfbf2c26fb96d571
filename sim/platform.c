#include "sim/platform.h"

#include <errno.h>
#include <signal.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/exec.h>
#include <simgrid/host.h>
#include <simgrid/link.h>
#include <simgrid/version.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

struct name {
    char text[24];
};

static struct name name_of(const char *kind, unsigned number)
{
    struct name name;

    g_snprintf(name.text, sizeof name.text, "%s%u", kind, number);
    return name;
}

/* SimGrid's objects are global, and slow to find by name. */
static struct {
    sg_host_t routes[COPY_ROUTES], lanes[PLATFORM_MAX_FLOWS];
    sg_link_t resources[COPY_RESOURCES], caps[PLATFORM_MAX_FLOWS];
} platform;

static void find_objects(void)
{
    for (unsigned i = 0; i < COPY_ROUTES; i++)
        platform.routes[i] = sg_host_by_name(name_of("route", i).text);
    for (unsigned i = 0; i < COPY_RESOURCES; i++)
        platform.resources[i] = sg_link_by_name(name_of("resource", i).text);
    for (unsigned i = 0; i < PLATFORM_MAX_FLOWS; i++) {
        platform.lanes[i] = sg_host_by_name(name_of("lane", i).text);
        platform.caps[i] = sg_link_by_name(name_of("cap", i).text);
    }
}

static void append_route(GString *xml, enum copy_route route, unsigned lane)
{
    g_string_append_printf(xml,
                           "<route src='route%u' dst='lane%u' symmetrical='NO'>"
                           "<link_ctn id='cap%u'/>",
                           route, lane, lane);
    for (enum copy_resource resource = 0; resource < COPY_RESOURCES; resource++)
        if (copy_route_uses(route, resource))
            g_string_append_printf(xml, "<link_ctn id='resource%u'/>",
                                   resource);
    g_string_append(xml, "</route>");
}

/* Each flow has a lane, whose private link stands in for the bound on a flow's
 * rate that the C interface lacks. The first lanes are the copy engines'. */
static GString *describe_platform(void)
{
    GString *xml = g_string_new(
        "<?xml version='1.0'?>"
        "<!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'>"
        "<platform version='4.1'><zone id='device' routing='Full'>");

    for (unsigned i = 0; i < COPY_ROUTES; i++)
        g_string_append_printf(xml, "<host id='route%u' speed='1f'/>", i);
    for (unsigned i = 0; i < COPY_RESOURCES; i++)
        g_string_append_printf(
            xml, "<link id='resource%u' bandwidth='1Bps' latency='0s'/>", i);
    for (unsigned i = 0; i < PLATFORM_MAX_FLOWS; i++)
        g_string_append_printf(
            xml,
            "<host id='lane%u' speed='1f'/>"
            "<link id='cap%u' bandwidth='1Bps' latency='0s'/>",
            i, i);
    for (unsigned lane = 0; lane < PLATFORM_MAX_FLOWS; lane++)
        for (enum copy_route route = 0; route < COPY_ROUTES; route++)
            if ((route == COPY_ON_DEVICE) == (lane >= DEVICE_MAX_COPY_ENGINES))
                append_route(xml, route, lane);
    return g_string_append(xml, "</zone></platform>");
}

static void start_engine(void)
{
    /* CM02 without cross-traffic or a TCP window is plain max-min sharing. */
    static const char options[] =
        "cpsim --log=root.thres:critical --cfg=network/model:CM02 "
        "--cfg=network/crosstraffic:0 --cfg=network/TCP-gamma:0 "
#ifdef __SANITIZE_ADDRESS__
        /* ASan cannot follow SimGrid's own stack switches. */
        "--cfg=contexts/factory:thread "
#endif
#if SIMGRID_VERSION >= 33400
        "--cfg=precision/timing:1e-3 --cfg=precision/work-amount:1e-9 "
#else
        "--cfg=surf/precision:1e-3 --cfg=maxmin/precision:1e-9 "
#endif
        "--cfg=contexts/stack-size:256";
    static const int signals[] = {SIGINT, SIGSEGV, SIGBUS};
    struct sigaction handlers[G_N_ELEMENTS(signals)];
    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    int count = (int)g_strv_length(words);
    /* SimGrid removes the words that it knows from the array. */
    g_autofree char **arguments =
        g_memdup2(words, ((size_t)count + 1) * sizeof *words);

    /* Its signal handlers abort, even on Ctrl-C. */
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaction(signals[i], NULL, &handlers[i]);
    simgrid_init(&count, arguments);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaction(signals[i], &handlers[i], NULL);
}

bool platform_start(GError **error)
{
    g_autoptr(GString) xml = NULL;
    int file;

    if (platform_home())
        return true;
    xml = describe_platform();
    /* The C interface takes a platform only from a file. */
    file = memfd_create("platform", MFD_CLOEXEC);
    if (file < 0 || dprintf(file, "%s", xml->str) < 0)
        return FAIL(error, "cannot start SimGrid: %s", g_strerror(errno));
    start_engine();
    simgrid_load_platform(name_of("/proc/self/fd/", (unsigned)file).text);
    close(file);
    find_objects();
    return true;
}

sg_host_t platform_home(void)
{
    return platform.routes[0];
}

/* Sends twice what one tick could carry, so that it is still under way. */
static sg_exec_t start_flow(const struct platform_flow *flow, unsigned lane)
{
    sg_host_t ends[] = {platform.routes[flow->route], platform.lanes[lane]};
    double flops[2] = {0}, bytes[4] = {0, 2 * flow->bytes_per_ns};
    sg_exec_t transfer;

    sg_link_set_bandwidth(platform.caps[lane], flow->bytes_per_ns);
    transfer = sg_actor_parallel_exec_init(2, ends, flops, bytes);
    sg_exec_start(transfer);
    return transfer;
}

/* Runs the flows for one tick of SimGrid's clock, a nanosecond, and sees how
 * far each got. The rates hold until a flow starts, ends or changes. */
void platform_share(const struct device *device, struct platform_flow *flows,
                    size_t count)
{
    sg_exec_t transfers[PLATFORM_MAX_FLOWS];
    unsigned copy_lane = 0, kernel_lane = DEVICE_MAX_COPY_ENGINES;

    for (enum copy_resource resource = 0; resource < COPY_RESOURCES; resource++)
        sg_link_set_bandwidth(platform.resources[resource],
                              copy_capacity_bytes_per_ns(device, resource));
    for (size_t i = 0; i < count; i++)
        transfers[i] = start_flow(&flows[i], flows[i].route == COPY_ON_DEVICE
                                                 ? kernel_lane++
                                                 : copy_lane++);
    sg_actor_sleep_for(1);
    /* For a parallel task that only communicates, the "ratio" is in bytes. */
    for (size_t i = 0; i < count; i++)
        flows[i].bytes_per_ns = 2 * flows[i].bytes_per_ns -
                                sg_exec_get_remaining_ratio(transfers[i]);
    for (size_t i = 0; i < count; i++)
        sg_exec_cancel(transfers[i]);
}
