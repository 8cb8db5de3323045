package framegrade;

import java.security.SecureRandom;
import java.time.*;
import java.util.*;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.*;

/**
 * Stands in for Java's clocks and unseeded random numbers: skips pauses, and pins both to FRAMEGRADE_SEED.
 *
 * A program's calls are led here by their names. `Math_random()` replaces `Math.random()`, `Date_new()` replaces
 * `new Date()`, and `TimeUnit_sleep(unit, length)` replaces `unit.sleep(length)`. This must compile on Java 8.
 */
@SuppressWarnings("all")
public final class FramegradePinned {
    private static final long SEED = Long.parseLong(System.getenv().getOrDefault("FRAMEGRADE_SEED", "0"));
    private static final long START = (1_700_000_000L + SEED % 400_000_000L) * 1000;
    /** All unseeded generators draw from this, so it does not matter how many a program makes. */
    private static final Random SHARED = new Random(SEED * 0x9e3779b97f4a7c15L);
    /** In nanoseconds. A program that times its work in milliseconds and divides by the result must not get 0. */
    private static final long TICK = 1_100_000;
    private static long elapsed, pauses, lastTold = Long.MIN_VALUE;
    /** Whether it has paused since the last look. The next then takes next to no time, so a pause measures its length. */
    private static boolean hasPaused = true;

    /** The clock stands still but for pauses, and for a tick at each look, so that a busy wait ends. */
    private static synchronized long look() {
        elapsed += hasPaused ? 1000 : TICK;
        hasPaused = false;
        return elapsed;
    }

    private static long millis() {
        return lastTold = START + look() / 1_000_000;
    }

    private static void pause(long millis) throws InterruptedException {
        long began;
        synchronized (FramegradePinned.class) {
            began = elapsed;
        }
        // Another thread may be what it waits for, and so may input.
        if (millis < 0 || Thread.currentThread().isInterrupted() || Thread.activeCount() > 1) {
            Thread.sleep(millis);
        } else if (++pauses > 1000 && !hasInput()) {
            Thread.sleep(1);
        }
        // Pauses overlap where threads make them at the same time.
        synchronized (FramegradePinned.class) {
            elapsed = Math.max(elapsed, began + Math.min(millis, 1L << 35) * 1_000_000);
            hasPaused |= millis > 0;
        }
    }

    private static boolean hasInput() {
        try {
            return System.in.available() > 0;
        } catch (java.io.IOException closed) {
            return true;
        }
    }

    private static Clock clock() {
        return new Ticking(ZoneId.systemDefault());
    }

    private static <C extends Calendar> C now(C calendar) {
        calendar.setTimeInMillis(millis());
        return calendar;
    }

    private static double random() {
        return SHARED.nextDouble();
    }

    // Pauses

    public static void Thread_sleep(long millis) throws InterruptedException { pause(millis); }
    public static void Thread_sleep(long millis, int nanos) throws InterruptedException { pause(millis); }
    public static void Thread_sleep(Duration length) throws InterruptedException {
        pause(Math.max(length.toMillis(), 0));
    }
    public static void TimeUnit_sleep(TimeUnit unit, long n) throws InterruptedException {
        if (n > 0) pause(unit.toMillis(n));
    }

    // Clocks

    public static long System_nanoTime() { return lastTold = START * 1000 + look(); }
    public static long System_currentTimeMillis() { return millis(); }
    public static Clock Clock_system(ZoneId zone) { return new Ticking(zone); }
    public static Clock Clock_systemUTC() { return new Ticking(ZoneOffset.UTC); }
    public static Clock Clock_systemDefaultZone() { return clock(); }
    public static Clock Clock_tickSeconds(ZoneId zone) { return Clock.tick(new Ticking(zone), Duration.ofSeconds(1)); }
    public static Clock Clock_tickMinutes(ZoneId zone) { return Clock.tick(new Ticking(zone), Duration.ofMinutes(1)); }
    public static Clock Clock_tickMillis(ZoneId zone) { return Clock.tick(new Ticking(zone), Duration.ofMillis(1)); }
    public static Clock InstantSource_system() { return Clock_systemUTC(); }

    // Dates

    public static Instant Instant_now() { return clock().instant(); }
    public static LocalDate LocalDate_now() { return LocalDate.now(clock()); }
    public static LocalDate LocalDate_now(ZoneId zone) { return LocalDate.now(new Ticking(zone)); }
    public static LocalTime LocalTime_now() { return LocalTime.now(clock()); }
    public static LocalTime LocalTime_now(ZoneId zone) { return LocalTime.now(new Ticking(zone)); }
    public static LocalDateTime LocalDateTime_now() { return LocalDateTime.now(clock()); }
    public static LocalDateTime LocalDateTime_now(ZoneId zone) { return LocalDateTime.now(new Ticking(zone)); }
    public static ZonedDateTime ZonedDateTime_now() { return ZonedDateTime.now(clock()); }
    public static ZonedDateTime ZonedDateTime_now(ZoneId zone) { return ZonedDateTime.now(new Ticking(zone)); }
    public static OffsetDateTime OffsetDateTime_now() { return OffsetDateTime.now(clock()); }
    public static OffsetDateTime OffsetDateTime_now(ZoneId zone) { return OffsetDateTime.now(new Ticking(zone)); }
    public static OffsetTime OffsetTime_now() { return OffsetTime.now(clock()); }
    public static OffsetTime OffsetTime_now(ZoneId zone) { return OffsetTime.now(new Ticking(zone)); }
    public static Year Year_now() { return Year.now(clock()); }
    public static Year Year_now(ZoneId zone) { return Year.now(new Ticking(zone)); }
    public static YearMonth YearMonth_now() { return YearMonth.now(clock()); }
    public static YearMonth YearMonth_now(ZoneId zone) { return YearMonth.now(new Ticking(zone)); }
    public static MonthDay MonthDay_now() { return MonthDay.now(clock()); }
    public static MonthDay MonthDay_now(ZoneId zone) { return MonthDay.now(new Ticking(zone)); }
    public static Date Date_new() { return new Date(millis()); }
    public static Calendar Calendar_getInstance() { return now(Calendar.getInstance()); }
    public static Calendar Calendar_getInstance(TimeZone zone) { return now(Calendar.getInstance(zone)); }
    public static Calendar Calendar_getInstance(Locale place) { return now(Calendar.getInstance(place)); }
    public static Calendar Calendar_getInstance(TimeZone zone, Locale place) {
        return now(Calendar.getInstance(zone, place));
    }
    public static Calendar GregorianCalendar_getInstance() { return Calendar_getInstance(); }
    public static Calendar GregorianCalendar_getInstance(TimeZone zone) { return Calendar_getInstance(zone); }
    public static Calendar GregorianCalendar_getInstance(Locale place) { return Calendar_getInstance(place); }
    public static Calendar GregorianCalendar_getInstance(TimeZone zone, Locale place) {
        return Calendar_getInstance(zone, place);
    }
    public static GregorianCalendar GregorianCalendar_new() { return now(new GregorianCalendar()); }
    public static GregorianCalendar GregorianCalendar_new(TimeZone zone) { return now(new GregorianCalendar(zone)); }
    public static GregorianCalendar GregorianCalendar_new(Locale place) { return now(new GregorianCalendar(place)); }
    public static GregorianCalendar GregorianCalendar_new(TimeZone zone, Locale place) {
        return now(new GregorianCalendar(zone, place));
    }

    // Random numbers

    public static double Math_random() { return random(); }
    public static double StrictMath_random() { return random(); }
    public static Random Random_new() { return new Dice(); }
    public static Random Random_new(long seed) { return seed == lastTold ? new Dice() : new Random(seed); }
    public static Random RandomGenerator_getDefault() { return new Dice(); }
    public static SplittableRandom SplittableRandom_new() { return new SplittableRandom(SHARED.nextLong()); }
    public static SecureRandom SecureRandom_new() { return new SecureDice(); }
    public static void Collections_shuffle(List<?> list) { Collections.shuffle(list, new Dice()); }

    public static UUID UUID_randomUUID() {
        return new UUID(SHARED.nextLong() & ~0xf000L | 0x4000L, SHARED.nextLong() >>> 2 | Long.MIN_VALUE);
    }

    // No class can extend ThreadLocalRandom, so each of its methods is replaced.

    public static int ThreadLocalRandom_nextInt(ThreadLocalRandom r) { return new Dice().nextInt(); }
    public static long ThreadLocalRandom_nextLong(ThreadLocalRandom r) { return new Dice().nextLong(); }
    public static double ThreadLocalRandom_nextDouble(ThreadLocalRandom r) { return new Dice().nextDouble(); }
    public static float ThreadLocalRandom_nextFloat(ThreadLocalRandom r) { return new Dice().nextFloat(); }
    public static boolean ThreadLocalRandom_nextBoolean(ThreadLocalRandom r) { return new Dice().nextBoolean(); }
    public static double ThreadLocalRandom_nextGaussian(ThreadLocalRandom r) { return new Dice().nextGaussian(); }
    public static int ThreadLocalRandom_nextInt(ThreadLocalRandom r, int to) { return new Dice().nextInt(to); }
    public static int ThreadLocalRandom_nextInt(ThreadLocalRandom r, int from, int to) {
        return new Dice().nextInt(from, to);
    }
    public static long ThreadLocalRandom_nextLong(ThreadLocalRandom r, long to) {
        return new Dice().longs(1, 0, to).sum();
    }
    public static long ThreadLocalRandom_nextLong(ThreadLocalRandom r, long from, long to) {
        return new Dice().longs(1, from, to).sum();
    }
    public static double ThreadLocalRandom_nextDouble(ThreadLocalRandom r, double to) {
        return new Dice().doubles(1, 0, to).sum();
    }
    public static double ThreadLocalRandom_nextDouble(ThreadLocalRandom r, double from, double to) {
        return new Dice().doubles(1, from, to).sum();
    }
    public static IntStream ThreadLocalRandom_ints(ThreadLocalRandom r, int from, int to) {
        return new Dice().ints(from, to);
    }
    public static IntStream ThreadLocalRandom_ints(ThreadLocalRandom r, long count, int from, int to) {
        return new Dice().ints(count, from, to);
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

        public long millis() {
            return FramegradePinned.millis();
        }
    }

    /** With a seed of the program's own it is Java's. Without, nextInt(n) is (int) (Math.random() * n). */
    private static final class Dice extends Random {
        private boolean seeded;

        Dice() {
            seeded = false;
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

    private static final class SecureDice extends SecureRandom {
        public void nextBytes(byte[] bytes) {
            SHARED.nextBytes(bytes);
        }

        public int nextInt(int bound) {
            return new Dice().nextInt(bound);
        }
    }
}
