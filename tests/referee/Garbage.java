/** Makes 400 MB of garbage beside 256 KB of live data, and then plays the only move of the smallest board. */
public class Garbage {
    static final int[][] live = new int[64][];

    public static void main(String[] arguments) {
        for (int i = 0; i < 100_000; i++) live[i % live.length] = new int[1000];
        System.out.println(0);
    }
}
