import static java.lang.System.currentTimeMillis;

import java.time.*;
import java.util.*;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

public class $Timing {
    static long sum;

    public static void main(String[] args) throws InterruptedException {
        LongSupplier[] clocks = {
            System::currentTimeMillis,
            () -> currentTimeMillis(),
            () -> System.nanoTime() / 1_000_000,
            () -> new Date().getTime(),
            () -> Instant.now().toEpochMilli(),
            () -> Calendar.getInstance().getTimeInMillis(),
            Clock.systemUTC()::millis,
        };
        for (LongSupplier clock : clocks) {
            long began = clock.getAsLong();
            for (int i = 1; i < 3_000_000; i++) sum += sum % i + i;
            long worked = clock.getAsLong();
            Thread.sleep(5, 1);
            TimeUnit.MILLISECONDS.sleep(5);
            System.out.println((1_000_000 / (worked - began) > 0) + " " + (clock.getAsLong() - worked >= 10));
        }
    }
}
