import java.io.IOException;
import java.io.PrintWriter;

/** Sows bowl 0 and reads to the end of its input. With an argument before its side, it forgets to flush. */
public class Player {
    public static void main(String[] args) throws IOException {
        PrintWriter out = new PrintWriter(System.out, args.length == 1);
        out.println(0);
        System.in.readAllBytes();
    }
}
