import java.util.concurrent.locks.ReentrantLock;

/** Computes, allocates and waits for locks, at known stacks. */
public class Busy {
	static volatile long sum;
	static volatile Object kept;
	static final Object monitor = new Object();
	static final ReentrantLock lock = new ReentrantLock();

	static void spin(long millis) {
		long end = System.nanoTime() + millis * 1000000;
		while (System.nanoTime() < end)
			for (int i = 0; i < 100000; i++)
				sum += i;
	}

	static void descend(int depth) {
		if (depth > 0)
			descend(depth - 1);
		else
			spin(200);
	}

	static void allocate() {
		for (int i = 0; i < 64; i++)
			kept = new byte[1 << 20];
	}

	static void block() {
		synchronized (monitor) {
			sum++;
		}
		lock.lock();
	}

	public static void main(String[] args) throws Exception {
		Thread worker = new Thread(() -> block(), "w\u00f6rker-7");
		lock.lock();
		synchronized (monitor) {
			worker.start();
			spin(400);
		}
		descend(100);
		lock.unlock();
		worker.join();
		allocate();
	}
}
