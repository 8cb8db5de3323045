package framegrade;

import java.io.*;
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
        } catch (IOException closed) {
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

    public static double Math_random() { return Draws.fraction(random()); }
    public static double StrictMath_random() { return Math_random(); }
    public static Random Random_new() { return new Dice(); }
    public static Random Random_new(long seed) {
        if (!Draws.ARE_STEERED && seed != lastTold) {
            return new Random(seed);
        }
        Random dice = new Dice();
        dice.setSeed(seed);
        return dice;
    }
    public static Random RandomGenerator_getDefault() { return new Dice(); }
    public static SplittableRandom SplittableRandom_new() { return new SplittableRandom(SHARED.nextLong()); }
    public static SecureRandom SecureRandom_new() { return new SecureDice(); }
    public static void Collections_shuffle(List<?> list) { Draws.shuffle(list, new Dice()); }
    public static void Collections_shuffle(List<?> list, Random random) { Draws.shuffle(list, random); }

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
            return Draws.whole("int", 0, bound, seeded || bound <= 0 ? super.nextInt(bound) : (int) (random() * bound));
        }

        public int nextInt() {
            return Draws.whole("raw", Integer.MIN_VALUE, 1L << 32, next(32));
        }

        public boolean nextBoolean() {
            return Draws.whole("int", 0, 2, next(1)) != 0;
        }

        public double nextDouble() {
            return Draws.fraction(super.nextDouble());
        }

        public float nextFloat() {
            return (float) Draws.fraction(super.nextFloat());
        }

        public int nextInt(int from, int bound) {
            return Draws.whole("int", from, (long) bound - from, usualInt(from, bound));
        }

        private int usualInt(int from, int bound) {
            if (!seeded && from < bound) {
                return (int) (from + (long) (random() * ((long) bound - from)));
            }
            // Not `super`, which has no such method before Java 17.
            return new Random() {
                public int nextInt() {
                    return Dice.this.next(32);
                }
            }.ints(1, from, bound).sum();
        }
    }

    /**
     * Reports each request for a random value, and takes its answer from framegrade. `src/build/draws.rs` describes the
     * two files.
     */
    private static final class Draws {
        private static final int MOST_OPTIONS = 12, MOST_SHUFFLED = 520;
        static final boolean ARE_STEERED = new File(".framegrade-answers").exists();
        /** It is 0 outside a game of chance, and while Java's own shuffle draws. */
        private static int left = ARE_STEERED ? 200 : 0;

        static int whole(String kind, long low, long count, int usual) {
            return left <= 0 ? usual : (int) number(kind + " " + low + " " + count + " ", usual, true);
        }

        static double fraction(double usual) {
            return left <= 0 ? usual : number("real 0 0 ", usual, false);
        }

        private static synchronized double number(String request, double usual, boolean isWhole) {
            double value;
            try {
                value = isWhole ? Integer.parseInt(answer(request)) : Double.parseDouble(answer(request));
            } catch (NumberFormatException noAnswer) {
                value = usual;
            }
            log(request + "\t" + (isWhole ? Integer.toString((int) value) : Double.toString(value)));
            return value;
        }

        static synchronized void shuffle(List list, Random random) {
            int before = left, size = list.size();
            if (before <= 0 || size < 2 || size > MOST_SHUFFLED) {
                Collections.shuffle(list, random);
                return;
            }
            List<Object> items = new ArrayList<>(list);
            List<Integer> order = new ArrayList<>();
            List<String> names = new ArrayList<>();
            for (int index = 0; index < size; index++) {
                order.add(index);
                names.add(name(items.get(index), index));
            }
            left = 0;
            Collections.shuffle(order, random);
            left = before;
            String request = "order 0 " + size + " ";
            List<String> answers = new ArrayList<>(Arrays.asList(answer(request).split("\t")));
            boolean isFromEnd = answers.remove("$");
            Map<Integer, String> standIns = new HashMap<>();
            for (int n = 0; n < Math.min(answers.size(), size); n++) {
                String answer = answers.get(n);
                int place = isFromEnd ? size - 1 - n : n;
                int index = answer.matches("#[0-9]{1,9}") ? Integer.parseInt(answer.substring(1)) : names.indexOf(answer);
                if (order.contains(index)) {
                    Collections.swap(order, place, order.indexOf(index));
                } else if (items.get(0) instanceof String && answer.matches("[^#].*")) {
                    standIns.put(place, answer);
                }
            }
            StringJoiner indices = new StringJoiner(" ");
            for (int place = 0; place < size; place++) {
                list.set(place, standIns.containsKey(place) ? standIns.get(place) : items.get(order.get(place)));
                indices.add(order.get(place).toString());
            }
            String first = standIns.containsKey(0) ? standIns.get(0) + "\t" : names.get(order.get(0)) + "\t" + indices;
            log(request + "\t" + first + "\t" + String.join("\t", names.subList(0, Math.min(size, MOST_OPTIONS))));
        }

        private static String name(Object item, int index) {
            boolean isPlain = item instanceof String || item instanceof Integer || item instanceof Character;
            String text = isPlain ? item.toString() : item instanceof Enum ? ((Enum) item).name() : "";
            return text.matches("[^#$\\p{Cntrl}]\\P{Cntrl}{0,198}") ? text : "#" + index;
        }

        /** Empty if there is none. */
        private static String answer(String request) {
            try (RandomAccessFile file = new RandomAccessFile(".framegrade-answers", "rw")) {
                long at = 0;
                for (String line; (line = file.readLine()) != null; at = file.getFilePointer()) {
                    int tab = line.indexOf('\t');
                    if (tab > 0 && line.charAt(0) != '-' && request.startsWith(line.substring(1, tab))) {
                        file.seek(at);
                        file.write(line.charAt(0) == '1' ? '-' : '+');
                        return new String(line.substring(tab + 1).getBytes("ISO-8859-1"), "UTF-8");
                    }
                }
            } catch (IOException unreadable) {
                left = 0;
            }
            return "";
        }

        private static void log(String line) {
            left--;
            try (OutputStream file = new FileOutputStream(".framegrade-draws", true)) {
                file.write((line + "\n").getBytes("UTF-8"));
            } catch (IOException unwritable) {
                left = 0;
            }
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
