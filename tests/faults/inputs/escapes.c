/* Pointers that pass through memory, copies, indirect calls and the world outside. */
struct node {
    struct node *next;
    long *payload;
};

void *malloc(unsigned long bytes);
void outside(void *pointer);

static long first, second;
static struct node root = {0, &first};

static void store(struct node *node)
{
    node->payload = &second;
}

static void publish(struct node *node)
{
    outside(node->next);
}

static void (*const actions[])(struct node *) = {store, publish};

long kernel(long *in, long choice)
{
    struct node local[4];
    struct node *made = malloc(sizeof *made);
    root.next = made;
    local[choice] = root;
    long head = in[0];
    actions[choice](local);
    *local[1].payload = head;
    made->payload = choice ? in : &first;
    outside(&head);
    return *root.payload + in[1];
}
