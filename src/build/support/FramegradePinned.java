import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/** Stands in for Java's clocks and unseeded random numbers: skips pauses, and pins both to FRAMEGRADE_SEED. */
@SuppressWarnings("all")
public final class FramegradePinned {
    private static final long SEED = Long.parseLong(System.getenv().getOrDefault("FRAMEGRADE_SEED", "0"));
    private static final long START = (1_700_000_000L + SEED % 400_000_000L) * 1000;
    /** All unseeded generators draw from this, so it does not matter how many a program makes. */
    private static final Random SHARED = new Random(SEED * 0x9e3779b97f4a7c15L);
    private static long elapsed, looks, pauses, lastTold = Long.MIN_VALUE;

    private static synchronized long look() {
        return elapsed += ++looks > 1000 ? 1_000_000 : 1000;
    }

    public static long nanoTime() {
        return lastTold = START * 1000 + look();
    }

    public static long currentTimeMillis() {
        return lastTold = START + look() / 1_000_000;
    }

    public static void sleep(long millis) throws InterruptedException {
        // Another thread may be what it waits for, and so may input.
        if (millis < 0 || Thread.currentThread().isInterrupted() || Thread.activeCount() > 1) {
            Thread.sleep(millis);
        } else if (++pauses > 1000 && !hasInput()) {
            Thread.sleep(1);
        }
        synchronized (FramegradePinned.class) {
            elapsed += Math.min(millis, 1L << 35) * 1_000_000;
        }
    }

    private static boolean hasInput() {
        try {
            return System.in.available() > 0;
        } catch (java.io.IOException closed) {
            return true;
        }
    }

    public static Clock clock() {
        return new Ticking(ZoneOffset.UTC);
    }

    public static GregorianCalendar calendar() {
        GregorianCalendar calendar = new GregorianCalendar();
        calendar.setTimeInMillis(currentTimeMillis());
        return calendar;
    }

    public static double random() {
        return SHARED.nextDouble();
    }

    public static UUID randomUUID() {
        return new UUID(SHARED.nextLong() & ~0xf000L | 0x4000L, SHARED.nextLong() >>> 2 | Long.MIN_VALUE);
    }

    public static void shuffle(List<?> list) {
        Collections.shuffle(list, new Dice());
    }

    public static void shuffle(List<?> list, Random random) {
        Collections.shuffle(list, random);
    }

    private static final class Ticking extends Clock {
        private final ZoneId zone;

        Ticking(ZoneId zone) {
            this.zone = zone;
        }

        public ZoneId getZone() {
            return zone;
        }

        public Clock withZone(ZoneId other) {
            return new Ticking(other);
        }

        public Instant instant() {
            return Instant.ofEpochMilli(START).plusNanos(look());
        }
    }

    /** With a seed of the program's own it is Java's. Without, nextInt(n) is (int) (Math.random() * n). */
    public static class Dice extends Random {
        private boolean seeded;

        public Dice() {
            seeded = false;
        }

        public Dice(long seed) {
            super(seed);
        }

        public synchronized void setSeed(long seed) {
            super.setSeed(seed);
            seeded = seed != lastTold;
        }

        protected int next(int bits) {
            return seeded ? super.next(bits) : SHARED.nextInt() >>> (32 - bits);
        }

        public int nextInt(int bound) {
            return seeded || bound <= 0 ? super.nextInt(bound) : (int) (random() * bound);
        }

        public int nextInt(int from, int bound) {
            if (!seeded && from < bound) {
                return (int) (from + (long) (random() * ((long) bound - from)));
            }
            // Not `super`, which has no such method before Java 17.
            Random self = this;
            return new Random() {
                public int nextInt() {
                    return self.nextInt();
                }
            }.ints(1, from, bound).sum();
        }
    }

    public static class SecureDice extends java.security.SecureRandom {
        public void nextBytes(byte[] bytes) {
            SHARED.nextBytes(bytes);
        }

        public int nextInt(int bound) {
            return new Dice().nextInt(bound);
        }
    }
}
