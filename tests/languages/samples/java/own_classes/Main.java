import java.nio.file.*;
import java.util.concurrent.*;

public class Main {
    static int depth(int n) {
        return n == 0 ? 0 : 1 + depth(n - 1);
    }

    public static void main(String[] args) throws Exception {
        Object record = new Date();
        if (record instanceof Date) System.out.println(new Random().next() + " " + record + " " + Math.random());
        Path file = Files.writeString(Files.createTempFile("own", ".txt"), "kept");
        ExecutorService pool = Executors.newFixedThreadPool(2);
        System.out.println(Files.readString(file) + " " + pool.submit(() -> depth(3000)).get(60, TimeUnit.SECONDS));
        Files.delete(file);
        pool.shutdown();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.printf("%,.2f%n", 1234.5)));
        System.exit(0);
    }
}
