// Langford pairs, as written by hand: the first free place takes each unused pair that fits.
// The widest pair is kept to the left of the middle, which halves the work by the mirror.
//   cc -O3 -march=native langford.c -o langford && ./langford 12
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// Bit d of `unused` stands for the pair whose two numbers are d places apart.
static uint64_t count(uint64_t free, uint64_t unused) {
    if (!unused) return 1;
    free >>= __builtin_ctzll(free);
    uint64_t total = 0;
    for (uint64_t fits = free & unused; fits; fits &= fits - 1) {
        uint64_t pair = fits & -fits;
        total += count(free ^ pair ^ 1, unused ^ pair);
    }
    return total;
}

// For n from 2 to 31.
int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 8;
    uint64_t row = (1ull << 2 * n) - 1, widest = 1ull << (n + 1), total = 0;
    for (int start = 0; 2 * start <= n - 2; start++) {
        uint64_t ways = count(row ^ (widest | 1) << start, widest - 4);
        total += ways * (2 * start == n - 2 ? 1 : 2);
    }
    printf("%" PRIu64 "\n", total);
}
