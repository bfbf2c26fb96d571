#include "compare.cl"

KERNEL(differing)
{
    SAME(ID)
    SAME(ID == 77 && compares)
    NEAR(1 + 1e-5 * compares, 1e-4)
    NEAR(1 + 1e-3 * compares, 1e-4)
}
