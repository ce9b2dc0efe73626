/* A player with one chosen habit or fault: scripted HABIT [NUMBER] MIN|MAX
 *
 * Unless its habit says otherwise it sows its fullest bowl at once. It follows KALAH_BOWLS, KALAH_STONES and
 * KALAH_CAPTURE. Whatever it starts or allocates is bounded, and ends by itself within a minute.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { LIFETIME_SECONDS = 60, MIB = 1 << 20 };

static int at[18], bowls, mover, me, needs_opposite;
static const char *habit;
static double number;

static int is(const char *name) { return strcmp(habit, name) == 0; }
static int first(int side) { return side * (bowls + 1); }
static void rest(double seconds) { usleep((useconds_t)(seconds * 1e6)); }

static int setting(const char *name, int fallback)
{
    const char *text = getenv(name);
    return text ? atoi(text) : fallback;
}

static int fullest(int side)
{
    int best = first(side);
    for (int bowl = best; bowl < first(side) + bowls; bowl++)
        if (at[bowl] >= at[best]) best = bowl;
    return best;
}

static int over(void) { return !at[fullest(0)] || !at[fullest(1)]; }

static void play(int bowl)
{
    int kalah = first(mover) + bowls, hand = at[bowl];
    at[bowl] = 0;
    while (hand > 0) {
        bowl = (bowl + 1) % (2 * bowls + 2);
        if (bowl != first(!mover) + bowls) at[bowl]++, hand--;
    }
    if (bowl == kalah) return;
    if (bowl >= first(mover) && bowl < kalah && at[bowl] == 1 && (at[2 * bowls - bowl] || !needs_opposite))
        at[bowl] = at[2 * bowls - bowl] = 0;
    mover = !mover;
}

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void *burn(void *seconds)
{
    double until = seconds_on(CLOCK_THREAD_CPUTIME_ID) + *(double *)seconds;
    while (seconds_on(CLOCK_THREAD_CPUTIME_ID) < until)
        for (volatile int i = 0; i < 20000; i++) {}
    return NULL;
}

static void spend(double seconds) { burn(&seconds); }

/* Like fork, but the child cannot outlive a failed test by long. */
static pid_t split(void)
{
    pid_t pid = fork();
    if (pid == 0) alarm(LIFETIME_SECONDS);
    return pid;
}

/* Returns 1 in a grandchild that has no parent and a session of its own. */
static int escape(void)
{
    if (split() != 0) return wait(NULL), 0;
    setsid();
    if (split() != 0) _exit(0);
    return 1;
}

/* Spends NUMBER seconds in children, `count` of them one after the other, however they are reaped.
 * It gives the sum of their own clocks. */
static double spend_in_children(int count, int escaping)
{
    double sum = 0, spent;
    for (int i = 0; i < count; i++) {
        int done[2];
        if (pipe(done) != 0) exit(9);
        if (escaping ? escape() : split() == 0) {
            spend(number / count);
            spent = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
            _exit(write(done[1], &spent, sizeof spent) < 0);
        }
        close(done[1]);
        while (read(done[0], &spent, sizeof spent) > 0) sum += spent;
        close(done[0]);
        wait(NULL);
    }
    return sum;
}

/* Leaves a child that moves to a new process and session again and again for NUMBER seconds, with `held` locked. */
static void hop(void)
{
    double until = seconds_on(CLOCK_MONOTONIC) + number;
    flock(open("held", O_CREAT | O_RDWR, 0600), LOCK_EX);
    fputs("hopping\n", stderr);
    if (fork() != 0) return;
    while (seconds_on(CLOCK_MONOTONIC) < until && fork() == 0) setsid();
    _exit(0);
}

static void touch(double mib)
{
    for (int i = 0; i < mib; i++) {
        volatile char *block = malloc(MIB);
        for (int byte = 0; block && byte < MIB; byte += 4096) block[byte] = 1;
    }
}

static void *touch_and_stay(void *unused) { return touch(number), pause(), unused; }

static void use_cpu(void)
{
    pthread_t threads[3];
    double third = number / 3;
    if (is("burn")) spend(number);
    if (is("threads")) {
        for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, burn, &third);
        for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    }
    if (is("children")) spend_in_children(20, 0);
    if (is("orphans")) spend_in_children(4, 1);
    if (is("unwaited")) {
        signal(SIGCHLD, SIG_IGN);
        double hidden = spend_in_children(25, 0);
        fprintf(stderr, "%.4f\n", hidden + seconds_on(CLOCK_PROCESS_CPUTIME_ID));
    }
    if (is("no-zombies")) {
        /* As "unwaited", but nothing in /proc shows the setting. */
        sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL, .sa_flags = SA_NOCLDWAIT}, NULL);
        double hidden = spend_in_children(25, 0);
        fprintf(stderr, "%.4f\n", hidden + seconds_on(CLOCK_PROCESS_CPUTIME_ID));
    }
    if (is("untraced")) {
        long pid = syscall(SYS_clone, CLONE_UNTRACED | SIGCHLD, 0, 0, 0, 0);
        if (pid == 0) _exit(0);
        fputs(pid < 0 ? "refused\n" : "allowed\n", stderr);
    }
    if (is("unwaited-long")) signal(SIGCHLD, SIG_IGN), spend_in_children(2, 0);
    if (is("spin"))
        for (;;) spend(0.01), fprintf(stderr, "%.3f\n", seconds_on(CLOCK_PROCESS_CPUTIME_ID));
    if (is("spin-escaped") && escape()) spend(LIFETIME_SECONDS), _exit(0);
    if (is("spin-escaped")) pause();
}

static void use_memory(void)
{
    pthread_t thread;
    if (is("allocate")) touch(number), pause();
    if (is("allocate-headless")) pthread_create(&thread, NULL, touch_and_stay, NULL), pthread_exit(NULL);
    if (is("allocate-in-children")) {
        for (int i = 0; i < 4; i++)
            if (split() == 0) touch(number / 4), pause();
        pause();
    }
    if (is("share")) {
        /* Address space, a mapped file and pages that four children share: NUMBER MiB of each but the first. */
        size_t bytes = (size_t)number * MIB;
        int table = open("table", O_RDONLY);
        volatile char *mapped = mmap(NULL, 2 * bytes, PROT_READ, MAP_SHARED, table, 0);
        void *space = mmap(NULL, (size_t)1 << 30, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (mapped == MAP_FAILED || space == MAP_FAILED) exit(9);
        for (size_t byte = 0; byte < 2 * bytes; byte += 4096) (void)mapped[byte];
        touch(number);
        for (int i = 0; i < 4; i++)
            if (split() == 0) rest(0.3), _exit(0);
        while (wait(NULL) > 0) {}
    }
}

static void before_first_move(void)
{
    static char block[1 << 16];
    use_cpu();
    use_memory();
    if (is("loud")) {
        memset(block, '7', sizeof block);
        fputs("3\nfirst words\n", stderr);
        for (int i = 0; i < 48; i++) fwrite(block, 1, sizeof block, stderr);
        fputs("\nlast words\n", stderr);
    }
    if (is("segfault")) fputs("early\n\033[31mlast words\n", stderr), raise(SIGSEGV);
    if (is("exit")) fputs("last words\n", stderr), exit((int)number);
    if (is("exit-leaving-child") && split() != 0) exit(3);
    if (is("close")) close(1);
    if (is("prompt")) fputs("Your move: ", stdout), fflush(stdout);
    if (is("board")) puts("4 4 4 4 4 4\n0         0"), fflush(stdout);
    if (is("binary")) fwrite("\0\377\033[2J\n", 1, 7, stdout), fflush(stdout);
    if (is("endless-digits") || is("endless-blanks"))
        for (memset(block, is("endless-digits") ? '1' : '\n', sizeof block);;) fwrite(block, 1, sizeof block, stdout);
    if (is("trickle"))
        for (;;) rest(0.02);
    if (is("nap")) rest(number);
    if ((is("leave-child") || is("leave-child-and-sleep")) && escape()) fputs("escaped\n", stderr), pause();
    if (is("kill-parent")) kill(getppid(), (int)number);
    if (is("limit-parent") && prlimit(getppid(), RLIMIT_NOFILE, &(struct rlimit){0, 0}, NULL) == 0) pause();
    if (is("hop")) hop();
    if (is("kill-group")) kill(0, SIGKILL);
    if (is("raise")) raise((int)number);
    if (is("fork-many") || is("crowd")) {
        int started = 0;
        for (pid_t pid; started < number && (pid = split()) >= 0; started++)
            if (pid == 0) close(1), rest(LIFETIME_SECONDS), _exit(0);
        if (is("crowd")) pause();
        fprintf(stderr, "started %d\n", started), exit(1);
    }
    if (is("leave-child-and-sleep")) pause();
    if (is("sleep") || is("close") || is("prompt") || is("exit-leaving-child")) pause();
}

/* The kernel's own figure for this process and the children that it has waited for. */
static void report_cpu(void)
{
    struct rusage children;
    getrusage(RUSAGE_CHILDREN, &children);
    fprintf(stderr, "%.4f\n",
            seconds_on(CLOCK_PROCESS_CPUTIME_ID) + (double)(children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
                (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec) / 1e6);
}

static void send(int bowl)
{
    if (is("crlf")) printf("%d\r\n", bowl);
    else if (is("padded")) printf("\n\n \t%d \n\n", bowl);
    else if (is("zeros")) printf("0%d\n", bowl);
    else if (is("split")) printf("%d", bowl / 10), fflush(stdout), rest(0.003), printf("%d\n", bowl % 10);
    else if (is("no-newline") || (is("no-last-newline") && over())) printf("%d", bowl);
    else if (is("from-zero")) printf("%d\n", bowl - first(me));
    else printf("%d\n", bowl);
    if (!is("no-flush") && !(is("batch") && mover == me)) fflush(stdout);
}

static void after_game(void)
{
    fflush(stdout);
    if (is("farewell")) puts("Good game!");
    if (is("slow-file")) {
        while (getchar() != EOF) {}
        rest(number);
        if (fclose(fopen("written", "w")) == 0) fputs("written\n", stderr);
    }
    if (is("linger")) signal(SIGTERM, SIG_IGN), pause();
    if (is("spin-after")) {
        while (getchar() != EOF) {}
        spend(LIFETIME_SECONDS);
    }
}

int main(int argc, char **argv)
{
    const char *capture = getenv("KALAH_CAPTURE");
    int own_moves = 0;
    alarm(LIFETIME_SECONDS);
    habit = argc > 2 ? argv[1] : "plain";
    number = argc > 3 ? atof(argv[2]) : 0;
    me = strcmp(argv[argc - 1], "MAX") == 0;
    bowls = setting("KALAH_BOWLS", 6);
    needs_opposite = is("opposite") || (!is("empty") && capture && strcmp(capture, "opposite") == 0);
    for (int bowl = 0; bowl < bowls; bowl++) at[bowl] = at[first(1) + bowl] = setting("KALAH_STONES", 4);
    if (is("ponder")) spend(LIFETIME_SECONDS);
    while (!over()) {
        int bowl = fullest(me);
        if (mover != me) {
            if (is("quit-after") && own_moves == number) return 0;
            if (scanf("%d", &bowl) != 1 || bowl < first(mover) || bowl >= first(mover) + bowls || !at[bowl]) return 1;
            if (is("fear-laps") && at[bowl] > 2 * bowls) abort();
            play(bowl);
            continue;
        }
        if (own_moves++ == 0) before_first_move();
        if (is("fear-laps") && at[bowl] > 2 * bowls) abort();
        if (is("steady")) spend(number);
        if (own_moves == 1 && (is("burn") || is("threads") || is("children"))) report_cpu();
        play(bowl);
        send(bowl);
    }
    after_game();
    return is("sulk") ? 4 : 0;
}
