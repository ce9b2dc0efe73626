/* The sample player with one more setting: SAMPLE_BLUNDER of a hundred moves are made at random.
 * Its blunders, and its tie-breaks if SAMPLE_SEED is not 0, differ from game to game.
 */
#include <unistd.h>

#define main sample_main
#include "../../tests/course/sampleplayer.c"
#undef main

static int any_move(const Game *g)
{
    int bowl;
    do bowl = g->mover + rand() % BOWLS;
    while (g->at[bowl] == 0);
    return bowl;
}

int main(int argc, char **argv)
{
    Game g = {{4, 4, 4, 4, 4, 4, 0, 4, 4, 4, 4, 4, 4, 0}, MIN_FIRST};
    int me = argc == 2 && strcmp(argv[1], "MAX") == 0 ? MAX_FIRST : MIN_FIRST, bowl;
    int depth = setting("SAMPLE_DEPTH", DEPTH), seed = setting("SAMPLE_SEED", SEED);
    int blunder = setting("SAMPLE_BLUNDER", 0);
    side_weight = setting("SAMPLE_SIDE", SIDE);
    srand(getpid());
    for (; !over(&g); play(&g, bowl)) {
        if (g.mover == me) {
            bowl = rand() % 100 < blunder ? any_move(&g) : choose(&g, depth, seed);
            printf("%d\n", bowl);
            fflush(stdout);
        } else if (scanf("%d", &bowl) != 1) {
            return 1;
        }
    }
    return 0;
}
