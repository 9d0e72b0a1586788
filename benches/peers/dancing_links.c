// Counts exact covers with Knuth's dancing links, always branching on the item with fewest options.
// Reads a line of item names, then a line for each option. All items are primary.
//   cc -O3 -march=native dancing_links.c -o dancing_links && ./dancing_links < problem.dlx
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ITEMS = 1024, MOST_NODES = 1 << 20, LONGEST_LINE = 1 << 16 };

// Node i, for i from 1 to the number of items, heads the list of item i; node 0 heads the items.
static struct { int left, right, up, down, item, options; } nodes[MOST_NODES];
static char *names[MOST_ITEMS];
static int items, used;

static void fail(const char *reason) {
    fprintf(stderr, "dancing_links: %s\n", reason);
    exit(1);
}

static void cover(int item) {
    nodes[nodes[item].left].right = nodes[item].right;
    nodes[nodes[item].right].left = nodes[item].left;
    for (int option = nodes[item].down; option != item; option = nodes[option].down)
        for (int node = nodes[option].right; node != option; node = nodes[node].right) {
            nodes[nodes[node].up].down = nodes[node].down;
            nodes[nodes[node].down].up = nodes[node].up;
            nodes[nodes[node].item].options--;
        }
}

static void uncover(int item) {
    for (int option = nodes[item].up; option != item; option = nodes[option].up)
        for (int node = nodes[option].left; node != option; node = nodes[node].left) {
            nodes[nodes[node].up].down = nodes[nodes[node].down].up = node;
            nodes[nodes[node].item].options++;
        }
    nodes[nodes[item].left].right = nodes[nodes[item].right].left = item;
}

static uint64_t count(void) {
    int best = nodes[0].right;
    if (best == 0) return 1;
    for (int item = best; item != 0; item = nodes[item].right)
        if (nodes[item].options < nodes[best].options) best = item;
    uint64_t total = 0;
    cover(best);
    for (int option = nodes[best].down; option != best; option = nodes[option].down) {
        for (int node = nodes[option].right; node != option; node = nodes[node].right)
            cover(nodes[node].item);
        total += count();
        for (int node = nodes[option].left; node != option; node = nodes[node].left)
            uncover(nodes[node].item);
    }
    uncover(best);
    return total;
}

// Makes a node for `item` and puts it last in the ring that starts at `first`.
static int append(int first, int item) {
    if (used == MOST_NODES) fail("too many options");
    int node = used++, last = node == first ? node : nodes[first].left;
    nodes[node].left = last;
    nodes[node].right = first;
    nodes[last].right = nodes[first].left = nodes[node].up = nodes[node].down = node;
    nodes[node].item = item;
    return node;
}

static void read_items(char *line) {
    append(0, 0);
    for (char *name = strtok(line, " \n"); name; name = strtok(NULL, " \n")) {
        if (++items == MOST_ITEMS) fail("too many items");
        names[append(0, items)] = strdup(name);
    }
}

static void read_option(char *line) {
    int first = used;
    for (char *name = strtok(line, " \n"); name; name = strtok(NULL, " \n")) {
        int item = 1;
        while (item <= items && strcmp(names[item], name) != 0) item++;
        if (item > items) fail("an option names an unknown item");
        int node = append(first, item);
        nodes[node].up = nodes[item].up;
        nodes[node].down = item;
        nodes[nodes[item].up].down = node;
        nodes[item].up = node;
        nodes[item].options++;
    }
}

int main(void) {
    static char line[LONGEST_LINE];
    if (!fgets(line, sizeof line, stdin)) fail("no items");
    read_items(line);
    while (fgets(line, sizeof line, stdin)) read_option(line);
    printf("%" PRIu64 "\n", count());
}
