/* The files of devices/catalogue, built into the program. */
#ifndef DEVICES_CATALOGUE_H
#define DEVICES_CATALOGUE_H

struct catalogue_entry {
    const char *name;
    const char *text;
};

/* Ended by a NULL name. */
extern const struct catalogue_entry catalogue_entries[];

#endif
