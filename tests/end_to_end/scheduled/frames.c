/* One function for each shape of frame. Each has loads that the scheduler wants to move. */
#include <stdarg.h>

struct node {
    long a, b, c, d;
    struct node *next;
};

long use(void *, long);
double weigh(double);

#define BODY(room)                                                         \
    long a = n->a, e = n->next->a, b = n->b, f = n->next->b, c = n->c * k; \
    long r = use(room, a + e);                                             \
    n->next->c = r * b;                                                    \
    n->d = f - c;                                                          \
    n->next->d = a ^ e;

long subject(struct node *n, long k)
{
    BODY(n)
    return r * a + b * f + c;
}

long large(struct node *n, long k)
{
    long room[9000];
    BODY(room)
    return room[k] * a + room[8000] * b + room[8001];
}

long variable(struct node *n, long k)
{
    BODY(__builtin_alloca(k))
    return r * e + c;
}

long aligned(struct node *n, long k)
{
    _Alignas(128) long room[4];
    BODY(room)
    return room[0] * f + room[1];
}

long wrapped(struct node *n, long k)
{
    if (k < 0) {
        return n->a;
    }
    BODY(n)
    if (r == 3) {
        return use(n->next, a * b + f);
    }
    return r > 9 ? use(n, c) * e + f : a * c;
}

double variadic(struct node *n, double x, ...)
{
    va_list rest;
    va_start(rest, x);
    long k = va_arg(rest, long);
    double y = weigh(x), z = weigh(y);
    BODY(&rest)
    va_end(rest);
    return x * y + z * (double)r;
}
