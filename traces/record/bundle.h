/* A bundle is all that a program was built from, in one file. It is a series of
 * items, each a tag and a text that ends with a NUL. Bundles joined end to end
 * make the bundle of their linked program. A bundle's hash is its key. */
#ifndef TRACES_RECORD_BUNDLE_H
#define TRACES_RECORD_BUNDLE_H

#include <inttypes.h>
#include <string.h>

/* From the spool's folder and the key. */
#define BUNDLE_PATH "%s/bundle-%016" PRIx64

enum bundle_tag {
    BUNDLE_SOURCE = 'S', /* starts a unit */
    BUNDLE_OPTION = 'O', /* one word, other than a -I */
    BUNDLE_FOLDER = 'I', /* to search for headers; absolute */
    /* The text of a header follows each of these two names. */
    BUNDLE_FILE = 'F', /* absolute */
    BUNDLE_EMBEDDED = 'E',
    BUNDLE_TEXT = 'T',
    BUNDLE_MISSING = 'M', /* why there is no source */
    BUNDLE_IDENTITY = 'K' /* only tells programs apart */
};

/* The items in `count` bytes of `data`, which must not move meanwhile. */
#define EACH_ITEM(item, bundle)                                                \
    for (const char *item = (bundle)->data;                                    \
         item && item < (bundle)->data + (bundle)->count;                      \
         item += strlen(item) + 1)

#endif
