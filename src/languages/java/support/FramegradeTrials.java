import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Runs each trial of a job on a copy of a program that has probes, with its standard streams in memory.
 * src/grade/mutation/job.rs describes the job and the report.
 */
@SuppressWarnings("all")
public final class FramegradeTrials {
    /** Ends a trial. A program that catches it gets it again at its next probe. */
    private static final class Stop extends Error {}

    private static FramegradeTrials now;

    private InputStream script;
    private boolean ends, traces, readsAnew = true;
    private long steps, mostSteps, deadline, room, first, second;
    private int site, status;
    private String stopped;
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final StringBuilder records = new StringBuilder(), reads = new StringBuilder();
    private final Map<Integer, Integer> depths = new TreeMap<>();

    /** A probe, which also says whether an edit is in force. */
    public static boolean on(int site, int edit) {
        now.at(site);
        return edit > 0 && (edit == now.first || edit == now.second);
    }

    public static void exit(int status) {
        now.status = status;
        now.stop("exit");
    }

    private void stop(String why) {
        stopped = stopped == null ? why : stopped;
        traces = false;
        mostSteps = 0;
        throw new Stop();
    }

    /** A trace goes on for as long again, to see which lines still run. */
    private void passLimit() {
        if (!traces || deadline > 0 && steps > deadline) stop("loop");
        if (deadline == 0) deadline = 2 * steps + 1000;
        mostSteps = 0;
    }

    private void at(int here) {
        if (++steps > mostSteps) passLimit();
        if (traces && depths.getOrDefault(here, 0) == 0) depths.put(here, deadline > 0 ? new Stop().getStackTrace().length : 0);
        site = here;
    }

    /** Records the program's own innermost line of `error`. */
    private void record(String start, Throwable error) {
        for (StackTraceElement frame : error.getStackTrace()) {
            if (!frame.getClassName().matches("(java|jdk|sun|framegrade)\\..*")) {
                records.append(start).append(frame.getFileName()).append(':').append(frame.getLineNumber()).append('\n');
                return;
            }
        }
    }

    private final class Screen extends OutputStream {
        private final boolean kept;

        Screen(boolean kept) {
            this.kept = kept;
        }

        public void write(int one) {
            write(new byte[] {(byte) one}, 0, 1);
        }

        public void write(byte[] text, int from, int size) {
            if (stopped != null || kept && output.size() + size > room) passLimit();
            if (!kept || deadline > 0) return;
            if (traces) record("P " + output.size() + " ", new Stop());
            output.write(text, from, size);
        }
    }

    private final class Keyboard extends InputStream {
        public int read() throws IOException {
            int next = script.read();
            if (stopped != null || next < 0 && !ends) stop("wait");
            if (readsAnew) reads.append(' ').append(output.size());
            if (readsAnew && traces) records.append("W " + site + "\n");
            readsAnew = next == '\n';
            return next;
        }

        /** Hands over a line at a time, as a terminal does. */
        public int read(byte[] to, int from, int room) throws IOException {
            int size = 0;
            for (int next = 0; size < room && next != '\n'; to[from + size++] = (byte) next) {
                if ((next = read()) < 0) return -1;
            }
            return size;
        }
    }

    private static void start(Class<?> main, String[] words) throws ReflectiveOperationException {
        Method entry;
        try {
            entry = main.getDeclaredMethod("main", String[].class);
        } catch (NoSuchMethodException withoutArguments) {
            entry = main.getDeclaredMethod("main");
        }
        entry.setAccessible(true);
        Object instance = null;
        if (!Modifier.isStatic(entry.getModifiers())) {
            Constructor<?> make = main.getDeclaredConstructor();
            make.setAccessible(true);
            instance = make.newInstance();
        }
        entry.invoke(instance, entry.getParameterCount() == 0 ? new Object[0] : new Object[] {words});
    }

    /** Runs the program afresh, and returns the report. */
    private String run(String[] words, boolean mergesErrors) throws IOException {
        now = this;
        System.setIn(new Keyboard());
        System.setOut(new PrintStream(new Screen(true), true, "UTF-8"));
        System.setErr(new PrintStream(new Screen(mergesErrors), true, "UTF-8"));
        URL[] built = {FramegradeTrials.class.getProtectionDomain().getCodeSource().getLocation()};
        ClassLoader fresh = new URLClassLoader(built, FramegradeTrials.class.getClassLoader()) {
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                boolean own = !name.contains("FramegradeTrials") && findResource(name.replace('.', '/') + ".class") != null;
                if (!own) return super.loadClass(name, resolve);
                Class<?> loaded = findLoadedClass(name);
                return loaded == null ? findClass(name) : loaded;
            }
        };
        try {
            start(fresh.loadClass(words[0]), Arrays.copyOfRange(words, 1, words.length));
        } catch (Throwable thrown) {
            while ((thrown instanceof InvocationTargetException || thrown instanceof ExceptionInInitializerError) && thrown.getCause() != null) {
                thrown = thrown.getCause();
            }
            if (stopped == null) {
                stopped = thrown instanceof StackOverflowError ? "deep" : "threw";
                status = 1;
                record("S ", thrown);
                String said = thrown.getClass().getSimpleName() + (thrown.getMessage() == null ? "" : ": " + thrown.getMessage());
                records.append("E ").append(hex(said.getBytes("UTF-8"))).append('\n');
            }
        }
        depths.forEach((at, depth) -> records.append("C " + depth + " " + at + "\n"));
        String how = stopped == null ? "exit" : stopped;
        return "S " + site + "\n" + records + "R " + how + " " + status + " " + steps + " x" + hex(output.toByteArray()) + reads + "\n";
    }

    private static String hex(byte[] bytes) {
        StringBuilder text = new StringBuilder();
        for (byte one : bytes) text.append(Character.forDigit(one >> 4 & 15, 16)).append(Character.forDigit(one & 15, 16));
        return text.toString();
    }

    private static int[] numbers(InputStream job) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next; (next = job.read()) >= ' '; ) line.append((char) next);
        return Arrays.stream(line.toString().split(" ")).mapToInt(Integer::parseInt).toArray();
    }

    private static void runTrials(String[] words) throws IOException {
        InputStream job = new ByteArrayInputStream(Files.readAllBytes(Paths.get(".framegrade-job")));
        int[] head = numbers(job);
        List<byte[]> scripts = new ArrayList<>();
        boolean[] ends = new boolean[head[2]];
        for (int n = 0; n < ends.length; n++) {
            int[] about = numbers(job);
            ends[n] = about[0] > 0;
            scripts.add(new byte[about[1]]);
            job.read(scripts.get(n));
        }
        try (PrintStream report = new PrintStream(".framegrade-report", "UTF-8")) {
            while (job.available() > 0) {
                int[] asked = numbers(job);
                FramegradeTrials trial = new FramegradeTrials();
                trial.script = new ByteArrayInputStream(scripts.get(asked[0]));
                trial.ends = ends[asked[0]];
                trial.traces = asked[1] > 0;
                trial.mostSteps = asked[2];
                trial.room = asked[3];
                trial.first = asked[4];
                trial.second = asked[5];
                report.print(trial.run(words, head[0] > 0));
                report.flush();
            }
        }
    }

    public static void main(String[] words) throws InterruptedException {
        // A small stack ends endless recursion soon.
        Thread trials = new Thread(null, () -> {
            try {
                runTrials(words);
            } catch (IOException unwritten) {
                Runtime.getRuntime().halt(1);
            }
        }, "trials", 2 << 20);
        trials.start();
        trials.join();
        Runtime.getRuntime().halt(0);
    }
}
