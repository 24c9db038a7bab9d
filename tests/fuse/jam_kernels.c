/*
 * Loop nests for jammed_code_test.py. Each has `n` outer and `m` inner iterations, or thereabouts,
 * and stays within 160 cells of `out` and 320 of `a` and 260 of `b`. A name that starts with
 * `never_` has no loop to jam.
 */
#include <errno.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `type` is one. */
#define KERNEL(name, type) long name(int n, int m, type *out, const type *a, const type *b)

KERNEL(dense, float)
{
    for (int i = 0; i < n; i++) {
        float sum = b[i];
        for (int k = 0; k < m; k++) {
            sum += a[i * m + k] * b[k];
        }
        out[i] = sum;
    }
    return 0;
}

KERNEL(columns, double)
{
    for (long j = 0; j < n; j++) {
        double sum = 0;
        for (long k = 0; k < m; k++) {
            sum += a[k] * b[k * n + j];
        }
        out[j] = sum;
    }
    return 0;
}

KERNEL(sum_in_memory, float)
{
    for (int i = 0; i < n; i++) {
        out[i] = 0;
        for (int k = 0; k < m; k++) {
            out[i] += a[i * m + k] * b[k];
        }
    }
    return 0;
}

KERNEL(downwards, float)
{
    for (int i = n - 1; i >= 0; i--) {
        float sum = 1;
        for (int k = m; k > 0; k--) {
            sum += a[i + k] * b[k];
        }
        out[i] = sum;
    }
    return 0;
}

KERNEL(every_third, float)
{
    for (int i = 1; i < 3 * n; i += 3) {
        float sum = (float)i;
        for (int k = 0; k < m; k++) {
            sum -= a[i + k] * b[k];
        }
        out[i] = sum;
    }
    return 0;
}

KERNEL(walking, float)
{
    for (float *end = out + n; out != end; a += m) {
        float sum = 0;
        for (const float *x = a, *y = b; x != a + m;) {
            sum += *x++ * *y++;
        }
        *out++ = sum;
    }
    return 0;
}

KERNEL(walking_on, float)
{
    for (int i = n; i > 0; i--) {
        float sum = 0;
        for (int row = 0; row < m; row++) {
            for (int k = m / 2; k >= 0; k--) {
                sum += *a++ * b[row + k];
            }
        }
        *out++ = sum;
    }
    return (long)(a[0] * 1e6f);
}

KERNEL(deep, float)
{
    for (int x = 0; x < n; x++) {
        float sum = 0;
        for (int row = 0; row < m; row++) {
            for (int column = 0; column < m - 1; column++) {
                sum += a[row * (n + m) + x + column] * b[row * m + column];
            }
        }
        out[x] = sum;
    }
    return 0;
}

KERNEL(window_in_loop, float)
{
    for (int x = 0; x < n; x++) {
        float sum = 0;
        for (int channel = 0; channel < m; channel++) {
            for (int tap = 0; tap < 5; tap++) {
                sum += a[channel * 50 + 2 * x + tap] * b[channel * 5 + tap];
            }
        }
        out[x] = sum;
    }
    return 0;
}

KERNEL(window_alone, float)
{
    for (int x = 0; x < n; x++) {
        out[x] = a[x] * b[0] + a[x + 1] * b[1] + a[x + 2] * b[2] + a[x + m] * b[3] +
                 a[x + m + 1] * b[4] + a[x + m + 2] * b[5];
    }
    return 0;
}

KERNEL(long_chain, float)
{
    for (int i = 0; i < n; i++) {
        float sum = (float)m;
        for (int k = 0; k < 12; k++) {
            sum += a[12 * i + k] * b[k];
        }
        out[i] = sum;
    }
    return 0;
}

KERNEL(fixed_sizes, float)
{
    for (int j = 0; j < 23; j++) {
        float sum = 0;
        for (int k = 0; k < 100; k++) {
            sum += a[k] * b[2 * k + j];
        }
        out[j] = sum;
    }
    return n + m;
}

KERNEL(bytes, uint8_t)
{
    for (size_t i = 0; i < (size_t)n; i++) {
        unsigned hash = 0;
        for (size_t k = 0; k < (size_t)m; k++) {
            hash = hash * 31 + (a[i + 4 * k] ^ b[k]);
        }
        out[i] = (uint8_t)(hash >> 3);
    }
    return 0;
}

KERNEL(gather, int16_t)
{
    long total = 0;
    for (int i = 0; i < n; i++) {
        int sum = 0;
        for (int k = 0; k < m; k++) {
            sum = sum / 2 + b[a[i + k] & 255];
        }
        total = total * 3 + sum;
    }
    return total + out[0];
}

KERNEL(stores_inside, float)
{
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < m; k++) {
            sum += a[k * n + i] * b[k];
            out[k * n + i] = sum;
        }
    }
    return 0;
}

KERNEL(rows_added, float)
{
    for (int k = 0; k < n; k++) {
        for (int j = 0; j < m; j++) {
            out[j] += a[k] * b[k * m + j];
        }
    }
    return 0;
}

KERNEL(unsigned_indices, float)
{
    for (unsigned i = 0; i < (unsigned)n; i++) {
        float sum = 0;
        for (unsigned k = 0; k < (unsigned)m; k++) {
            sum += a[i * m + k] * b[k];
        }
        out[i] = sum;
    }
    return 0;
}

static float dot(const float *restrict left, const float *restrict right, int count)
{
    float sum = 0;
    for (const float *end = left + count; left < end;) {
        sum += *left++ * *right++;
    }
    return sum;
}

KERNEL(inlined, float)
{
    for (int i = 0; i < n; i++) {
        out[i] = dot(a + (ptrdiff_t)i * m, b, m);
    }
    return 0;
}

KERNEL(total, float)
{
    float total = 0;
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < m; k++) {
            sum += a[i + k] * b[k];
        }
        total = total * 0.5f + sum;
        out[i] = total;
    }
    return (long)(total * 1e6f);
}

KERNEL(nearest, float)
{
    float least = 1e9f;
    long where = -1;
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < m; k++) {
            sum += (a[i * m + k] - b[k]) * (a[i * m + k] - b[k]);
        }
        if (sum < least) {
            least = sum;
            where = i;
            out[i] = sum;
        }
    }
    return where;
}

/* Two values that trade places, and a switch that each lane takes its own way. */
KERNEL(swaps, float)
{
    long older = 1;
    long newer = 2;
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < m; k++) {
            sum += a[i + k] * b[k];
        }
        long next = older + newer;
        switch ((long)(sum * 1000) & 7) {
        case 0:
        case 3:
            out[i] = sum;
            break;
        case 1:
            next /= i + 1;
            break;
        case 6:
            out[i] += (float)older;
            next += 7;
            break;
        default:
            break;
        }
        older = newer;
        newer = next;
    }
    return older;
}

KERNEL(last_value, float)
{
    float sum = 0;
    for (int i = 0; i < n; i++) {
        sum = 0;
        for (int k = 0; k < m; k++) {
            sum += a[i + k] * b[k];
        }
        out[i] = sum;
    }
    return (long)(sum * 1e6f);
}

KERNEL(shared_branch, float)
{
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < m; k++) {
            if (b[k] > 0) {
                sum += a[k * n + i] * b[k];
            }
        }
        out[i] = sum;
    }
    return 0;
}

KERNEL(activation, float)
{
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < m; k++) {
            sum += a[i * m + k] * b[k];
        }
        out[i] = sum > 0 ? tanhf(sum) : sum / 8;
    }
    return 0;
}

/* Iterations that are five apart depend on each other, so only small factors are right. */
KERNEL(far_dependence, float)
{
    for (int i = 0; i < n; i++) {
        float sum = out[i];
        for (int k = 0; k < m; k++) {
            sum += a[i + k] * b[k];
        }
        out[i + 5] = sum;
    }
    return 0;
}

/* Rows overlap when m > 3. */
KERNEL(overlapping_rows, float)
{
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < m; k++) {
            out[3 * i + k] = out[3 * i + k] * 0.5f + a[i] * b[k];
        }
    }
    return 0;
}

KERNEL(first_differs, float)
{
    float bias = b[9];
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < m; k++) {
            sum += a[i + k] * b[k];
        }
        out[i] = sum + bias;
        bias = 0.5f;
    }
    return 0;
}

KERNEL(only_errno_wanted, float)
{
    errno = 0;
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < m; k++) {
            sum += a[i + k] * b[k];
        }
        out[i] = sum;
        (void)powf(sum * 9, b[i]);
    }
    return errno;
}

KERNEL(never_skewed, float)
{
    for (int i = 0; i < n; i++) {
#pragma nounroll
        for (int k = 0; k < 5; k++) {
            out[(i + 1) * 6 + k] = out[i * 6 + k + 1] * a[m] + b[k];
        }
    }
    return 0;
}

KERNEL(never_feedback, float)
{
    for (int i = 0; i < n; i++) {
        float sum = out[i];
        for (int k = 0; k < m; k++) {
            sum += a[i + k] * b[k];
        }
        out[i + 1] = sum;
    }
    return 0;
}

KERNEL(never_one_chain, float)
{
    float sum = 0;
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < m; k++) {
            sum += a[i + k] * b[k];
        }
        out[i] = sum;
    }
    return 0;
}

/* The outer counter goes round its type, and the index with it. */
KERNEL(never_wrapping, float)
{
    float total = 0;
    for (uint8_t i = 250; i != (uint8_t)(250 + n); i++) {
        float sum = 0;
        for (int k = 0; k < m; k++) {
            sum += a[i + k] * b[k];
        }
        total = total / 2 + sum;
    }
    return (long)(total * 1e6f + out[0]);
}

KERNEL(never_triangle, float)
{
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k <= i; k++) {
            sum += a[k + m] * b[k];
        }
        out[i] = sum;
    }
    return 0;
}

KERNEL(never_early_exit, float)
{
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < m; k++) {
            sum += a[i + k] * b[k];
        }
        if (sum > 0.25f) {
            return i;
        }
        out[i] = sum;
    }
    return -1;
}

KERNEL(never_volatile, float)
{
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < m; k++) {
            sum += ((const volatile float *)a)[i + k] * b[k];
        }
        out[i] = sum;
    }
    return 0;
}

KERNEL(never_pragma, float)
{
#pragma nounroll_and_jam
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < m; k++) {
            sum += a[i + k] * b[k];
        }
        out[i] = sum;
    }
    return 0;
}
