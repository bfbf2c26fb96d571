/* A fixed piece of work, by which the speeds of two CPUs are compared. */
#ifndef TRACES_REFERENCE_H
#define TRACES_REFERENCE_H

/* The calling thread's CPU time for it. Measuring takes about 30 ms. */
double reference_ns(void);

#endif
