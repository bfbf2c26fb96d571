/* The first launch of a kernel saves its values. The second finds them again,
 * and reads just past `probe` wherever one differs. The driver agrees with
 * itself, so the profiler reports the lines on which it disagrees with the
 * driver. */
#define ITEMS 128
#define ANY __attribute__((overloadable))

#define KERNEL(name, ...)                                                      \
    kernel void name(global ulong *answers, int compares,                      \
                     volatile global uchar *probe,                             \
                     global uchar *data, ##__VA_ARGS__)
#define ID ((int)get_local_id(0))
/* Each work-item has 512 bytes of data. */
#define INPUT(T, n) (((global T *)(data + 512 * ID))[n])

#define ANSWER(bits, differs)                                                  \
    {                                                                          \
        ulong found = (bits), saved = answers[ID];                             \
        (void)probe[compares & (differs)];                                     \
        answers[ID] = found;                                                   \
        answers += ITEMS;                                                      \
    }
#define SAME(value) ANSWER(digest(value), found != saved)
#define NEAR(value, tolerance)                                                 \
    ANSWER(as_ulong((double)(value)),                                          \
           is_far(as_double(found), as_double(saved), tolerance))

int is_far(double a, double b, double tolerance)
{
    double gap = a > b ? a - b : b - a, size = b < 0 ? -b : b;

    return (a != a) != (b != b) ||
           (a != b && (gap > tolerance * (size + 1) || gap == INFINITY));
}

#define DIGESTS(T, bits)                                                       \
    ANY ulong digest(T x) { return bits; }                                     \
    ANY ulong digest(T##2 x) { return digest(x.x) * 31 + digest(x.y); }        \
    ANY ulong digest(T##3 x) { return digest(x.xy) * 37 + digest(x.z); }       \
    ANY ulong digest(T##4 x) { return digest(x.lo) * 41 + digest(x.hi); }      \
    ANY ulong digest(T##8 x) { return digest(x.lo) * 43 + digest(x.hi); }      \
    ANY ulong digest(T##16 x) { return digest(x.lo) * 47 + digest(x.hi); }
DIGESTS(char, x) DIGESTS(uchar, x) DIGESTS(short, x) DIGESTS(ushort, x)
DIGESTS(int, x) DIGESTS(uint, x) DIGESTS(long, x) DIGESTS(ulong, x)
DIGESTS(float, x != x ? 1 : as_uint(x))
DIGESTS(double, x != x ? 1 : as_ulong(x))

/* These give a statement the operands a, b and c. */
#define WITH(T, ...)                                                           \
    {                                                                          \
        typedef T type;                                                        \
        T a = INPUT(T, 0), b = INPUT(T, 1), c = INPUT(T, 2);                   \
        __VA_ARGS__                                                            \
    }
#define SIGNED(...)                                                            \
    WITH(char, __VA_ARGS__) WITH(short2, __VA_ARGS__)                          \
    WITH(int, __VA_ARGS__) WITH(long, __VA_ARGS__)
#define INTEGERS(...)                                                          \
    SIGNED(__VA_ARGS__) WITH(uchar3, __VA_ARGS__) WITH(ushort, __VA_ARGS__)    \
    WITH(uint, __VA_ARGS__) WITH(ulong, __VA_ARGS__)
/* Infinities, subnormal numbers and NaNs are among these. */
#define REALS(...)                                                             \
    WITH(float, __VA_ARGS__) WITH(float2, __VA_ARGS__) WITH(double, __VA_ARGS__)
/* These are from -8 to 8. */
#define MODEST(T, ...)                                                         \
    {                                                                          \
        typedef T type;                                                        \
        T a = (T)(INPUT(short, 0) + ID) / 4099, b = (T)(ID - 64) / 8,          \
          c = (T)INPUT(short, 2) / 4096;                                       \
        __VA_ARGS__                                                            \
    }
#define MATH(value)                                                            \
    MODEST(float, NEAR(value, 1e-4)) MODEST(double, NEAR(value, 1e-11))
