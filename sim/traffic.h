/* The traffic that shares one device's link, staging and memory. */
#ifndef SIM_TRAFFIC_H
#define SIM_TRAFFIC_H

#include "models/copy.h"
#include "sim/agenda.h"

struct traffic_flow {
    struct agenda_actor *owner; /* notified when `granted` changes */
    double wanted_bytes_per_ns, granted_bytes_per_ns;
    enum copy_route route;
    bool is_staged;
};

struct traffic;

struct traffic *traffic_new(const struct device *device);
void traffic_free(struct traffic *traffic);

/* Flows are borrowed. Changes take effect at the next traffic_share. */
void traffic_add(struct traffic *traffic, struct traffic_flow *flow);
void traffic_remove(struct traffic *traffic, struct traffic_flow *flow);

void traffic_share(struct traffic *traffic);

#endif
