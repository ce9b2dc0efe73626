/* A player of the `board` protocol that never searches. It looks the position up in the file that its argument names,
 * where each line is a bowl and a position, and otherwise sows its lowest bowl.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int lowest_bowl(char *position)
{
    int at[14], bowl;
    for (bowl = 0; bowl < 14; bowl++) at[bowl] = strtol(position, &position, 10);
    for (bowl = strstr(position, "MAX") ? 7 : 0; !at[bowl];) bowl++;
    return bowl;
}

int main(int argc, char **argv)
{
    FILE *table = argc > 1 ? fopen(argv[1], "r") : NULL;
    char position[99], line[99], *rest;
    while (table && fgets(position, sizeof position, stdin)) {
        int bowl = lowest_bowl(position);
        for (rewind(table); fgets(line, sizeof line, table);) {
            int known = strtol(line, &rest, 10);
            if (strcmp(rest + 1, position) == 0) bowl = known;
        }
        printf("%d\n", bowl);
        fflush(stdout);
    }
    return !table;
}
