import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.Selector;

/** A workload for jstack: two busy threads, a deadlock, and several ways to wait. */
public class Threads {
    interface Job { void run() throws Exception; }

    static volatile long sink;

    static long fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

    static void count() { for (;;) sink++; }

    static void lock(Object first, Object second) throws Exception {
        synchronized (first) {
            Thread.sleep(100);
            synchronized (second) { sink++; }
        }
    }

    static void start(String name, Job job) {
        Thread thread = new Thread(() -> {
            try { job.run(); } catch (Exception e) { e.printStackTrace(); }
        }, name);
        thread.setDaemon(true);
        thread.start();
    }

    public static void main(String[] args) throws Exception {
        Object a = new Object(), b = new Object();
        InetAddress loopback = InetAddress.getLoopbackAddress();
        ServerSocket server = new ServerSocket(0, 1, loopback);
        Socket client = new Socket(loopback, server.getLocalPort());
        Socket peer = server.accept();

        start("worker-1", () -> { for (;;) sink += fib(8); });
        start("odd \"name\"; 7", Threads::count);
        start("left", () -> lock(a, b));
        start("right", () -> lock(b, a));
        start("acceptor", server::accept);
        start("reader", () -> client.getInputStream().read());
        start("two\nlines", () -> Selector.open().select());
        Thread.sleep(20000);
        peer.close();
    }
}
