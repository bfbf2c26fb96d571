/* The figures of a device to pose as. They reach the recorded program as one
 * text: these numbers in order, each followed by a space, and then the name. */
#ifndef TRACES_RECORD_POSE_KEYS_H
#define TRACES_RECORD_POSE_KEYS_H

enum pose_figure {
    POSE_UNITS,
    POSE_CLOCK_MHZ,
    POSE_SIMD_WIDTH,
    POSE_GROUP_SIZE,
    POSE_GROUP_DEPTH,
    POSE_LOCAL_BYTES,
    POSE_MEMORY_BYTES,
    POSE_ALLOCATION_BYTES,
    POSE_CONSTANT_BYTES,
    POSE_CACHE_BYTES,
    POSE_CACHE_LINE_BYTES,
    POSE_SHARED_MEMORY,
    POSE_FIGURES
};

#endif
