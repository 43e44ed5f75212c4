import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.locks.LockSupport;

/** A workload for Thread.dump_to_file: two busy threads, one of them virtual, and waits. Needs JDK 21. */
public class Virtual {
    interface Job { void run() throws Exception; }

    static volatile long sink;

    static void hash() { for (;;) sink++; }

    static void start(Thread.Builder builder, Job job) {
        builder.start(() -> {
            try { job.run(); } catch (Exception e) { e.printStackTrace(); }
        });
    }

    public static void main(String[] args) throws Exception {
        ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Thread.Builder platform = Thread.ofPlatform().daemon(), virtual = Thread.ofVirtual();

        start(virtual, () -> Thread.sleep(60000));
        start(virtual.name("parked"), LockSupport::park);
        start(virtual.name("acceptor"), server::accept);
        start(platform.name("sleeper"), () -> Thread.sleep(60000));
        Thread.sleep(500);
        start(virtual.name("request-1"), Virtual::hash);
        start(platform.name("worker-1"), Virtual::hash);
        Thread.sleep(Long.parseLong(args[0]));
    }
}
