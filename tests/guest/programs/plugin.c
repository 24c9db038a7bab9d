/* A shared library with thread-local data, for `linking` to open. */
static __thread int calls = 40;

int plugin_count(void)
{
    return ++calls;
}

int plugin_read(const int *address)
{
    return *address;
}
