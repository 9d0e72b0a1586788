// Queens on a torus, as written by hand: three bit masks, of which two rotate. The first queen
// stands in column 0, and the mirror halves the places of the second.
//   cc -O3 -march=native torus.c -o torus && ./torus 19
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int n;
static uint32_t full;

static uint32_t turn_left(uint32_t bits) { return (bits << 1 | bits >> (n - 1)) & full; }
static uint32_t turn_right(uint32_t bits) { return (bits >> 1 | bits << (n - 1)) & full; }

static uint64_t count(uint32_t columns, uint32_t left, uint32_t right, uint32_t tried) {
    if (columns == full) return 1;
    uint64_t total = 0;
    for (uint32_t open = tried & ~(columns | left | right); open; open &= open - 1) {
        uint32_t queen = open & -open;
        total += count(columns | queen, turn_left(left | queen), turn_right(right | queen), full);
    }
    return total;
}

// For an odd n from 3 to 31; an even torus has no solution.
int main(int argc, char **argv) {
    n = argc > 1 ? atoi(argv[1]) : 13;
    full = (1u << n) - 1;
    printf("%" PRIu64 "\n", 2 * n * count(1, turn_left(1), turn_right(1), full >> n / 2));
}
