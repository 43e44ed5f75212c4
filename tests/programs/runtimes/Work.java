/** Spends three quarters of its work in hot: Work ROUNDS [STATUS]. */
public class Work {
    static long hot(long x) {
        for (int i = 0; i < 3_000_000; i++) x = x * x + 12345;
        return x;
    }

    static long cold(long x) {
        for (int i = 0; i < 1_000_000; i++) x = x * x + 54321;
        return x;
    }

    public static void main(String[] args) {
        long x = 1;
        for (int round = Integer.parseInt(args[0]); round > 0; round--) x = cold(hot(x));
        System.out.println("done " + System.getProperty("mine") + (x == 0 ? "!" : ""));
        System.exit(args.length > 1 ? Integer.parseInt(args[1]) : 0);
    }
}
