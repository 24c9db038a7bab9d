/* Generates a transshipment network and finds its cheapest flow, which is the region. */
#include "driver.h"

#include <fusesim/marker.h>
#include <glpk.h>

enum {
    ARCS_PER_NODE = 8,
    NODES_PER_SOURCE = 4,
    GREATEST_SUPPLY = 100,
    GREATEST_COST = 1000
};

typedef struct {
    double supply;
} node_data;

typedef struct {
    double capacity;
    double cost;
    double flow;
} arc_data;

/* A number from 1 to `limit`. */
static int draw(uint32_t *state, int limit)
{
    *state = *state * 1664525 + 1013904223;
    return 1 + (int)((*state >> 8) % (uint32_t)limit);
}

static void add_arc(glp_graph *network, int tail, int head, int capacity, int cost)
{
    arc_data *arc = glp_add_arc(network, tail, head)->data;
    *arc = (arc_data){.capacity = capacity, .cost = cost};
}

static void add_supply(glp_graph *network, int node, int amount)
{
    node_data *data = network->v[node]->data;
    data->supply += amount;
}

/* Random arcs, and a dear but wide ring through all nodes, which makes any demand feasible. */
static glp_graph *generate_network(int nodes)
{
    uint32_t state = 1;
    glp_graph *network = glp_create_graph(sizeof(node_data), sizeof(arc_data));
    glp_add_vertices(network, nodes);

    for (int tail = 1; tail <= nodes; tail++) {
        add_arc(network, tail, tail % nodes + 1, nodes * GREATEST_SUPPLY, GREATEST_COST);
        for (int arc = 1; arc < ARCS_PER_NODE; arc++) {
            int head = (tail - 1 + draw(&state, nodes - 1)) % nodes + 1;
            int capacity = draw(&state, GREATEST_SUPPLY);
            add_arc(network, tail, head, capacity, draw(&state, GREATEST_COST));
        }
    }
    for (int source = 1; source <= nodes; source += NODES_PER_SOURCE) {
        int amount = draw(&state, GREATEST_SUPPLY);
        add_supply(network, source, amount);
        add_supply(network, draw(&state, nodes), -amount);
    }
    return network;
}

static uint64_t digest_flows(const glp_graph *network)
{
    uint64_t digest = 0;
    for (int node = 1; node <= network->nv; node++) {
        for (const glp_arc *arc = network->v[node]->out; arc; arc = arc->t_next) {
            digest = driver_digest(digest, &((const arc_data *)arc->data)->flow, sizeof(double));
        }
    }
    return digest;
}

int main(int argc, char **argv)
{
    enum {
        ABSENT = -1
    };

    driver_require(argc == 2, "usage: mincost NODES");
    int nodes = driver_positive(argv[1]);
    driver_require(nodes > 1, "a network needs two nodes");
    glp_graph *network = generate_network(nodes);

    double cost;
    FUSESIM_REGION_BEGIN();
    int status = glp_mincost_okalg(network, offsetof(node_data, supply), ABSENT,
                                   offsetof(arc_data, capacity), offsetof(arc_data, cost), &cost,
                                   offsetof(arc_data, flow), ABSENT);
    FUSESIM_REGION_END();
    driver_require(status == 0, "no feasible flow");

    uint64_t digest = digest_flows(network);
    glp_delete_graph(network);
    return driver_report((size_t)cost, "in cost", digest);
}
