/* Thirty variants of the sample player, which differ in depth, evaluation, tie-break and random moves.
 *
 *   ./variant NUMBER MIN|MAX    plays one game; its random choices differ from game to game
 *   ./variant ROUNDS            plays two round robins of them all, and prints each one's match points: first from the
 *                               usual start, then from a new opening of random moves in each round
 */
#include <unistd.h>

#define main sample_main
#include "../../tests/course/sampleplayer.c"
#undef main

enum { VARIANTS = 30, OPENING_MOVES = 4 };

static const Game START = {{4, 4, 4, 4, 4, 4, 0, 4, 4, 4, 4, 4, 4, 0}, MIN_FIRST};
/* Random moves in a hundred. The lengths of the cycles have no common factor, so that the settings mix. */
static const int BLUNDERS[7] = {0, 0, 0, 5, 0, 0, 15};

static int draws_ties(int variant) { return variant % 5 >= 3; }

static int varies(int variant) { return draws_ties(variant) || BLUNDERS[variant % 7]; }

static int any_move(const Game *g)
{
    int bowl;
    do bowl = g->mover + rand() % BOWLS;
    while (g->at[bowl] == 0);
    return bowl;
}

static int move_of(int variant, const Game *g)
{
    side_weight = variant % 3;
    return rand() % 100 < BLUNDERS[variant % 7] ? any_move(g) : choose(g, 1 + variant % 8, draws_ties(variant));
}

static int stones_of_min(Game g, int min, int max)
{
    while (!over(&g)) play(&g, move_of(g.mover == MIN_FIRST ? min : max, &g));
    return g.at[BOWLS] + on_side(&g, MIN_FIRST);
}

static int round_robin(int rounds, int opening_moves)
{
    double points[VARIANTS] = {0};
    for (int a = 0; a < VARIANTS; a++)
        for (int b = 0; b < a; b++)
            for (int round = 0, lead = 0; round < rounds; round++) {
                Game g = START;
                for (int i = 0; i < opening_moves; i++) play(&g, any_move(&g));
                if (round == 0 || opening_moves || varies(a) || varies(b))
                    lead = stones_of_min(g, a, b) - stones_of_min(g, b, a);
                points[a] += (lead > 0) + 0.5 * (lead == 0);
                points[b] += (lead < 0) + 0.5 * (lead == 0);
            }
    for (int a = 0; a < VARIANTS; a++) printf("%.1f\n", points[a]);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc == 2) return round_robin(atoi(argv[1]), 0) || round_robin(atoi(argv[1]), OPENING_MOVES);
    int me = strcmp(argv[2], "MAX") == 0 ? MAX_FIRST : MIN_FIRST, bowl;
    srand(getpid());
    for (Game g = START; !over(&g); play(&g, bowl)) {
        if (g.mover == me) {
            printf("%d\n", bowl = move_of(atoi(argv[1]), &g));
            fflush(stdout);
        } else if (scanf("%d", &bowl) != 1) {
            return 1;
        }
    }
    return 0;
}
