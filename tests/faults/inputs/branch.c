/* A load to move above its branch. */
struct item {
    long can_open, value;
};

void use(long value);

long kernel(struct item item[static 1], long *total)
{
    if (item->can_open != 0) {
        use(item->value);
    }
    return *total;
}
