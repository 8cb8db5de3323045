import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs JUnit 4 and 5 tests, and writes the journal (see journal.rs). When a test exits or never ends, this is started
 * again, and goes on with the tests that are left.
 */
public final class FramegradeJUnit implements TestExecutionListener, ExecutionCondition {
    private static final String JOURNAL = ".framegrade/out/journal";
    /** The unique ids of what earlier runs have dealt with. */
    private static final Set<String> ENDED = new HashSet<>();
    /** For JUnit 4's `Parameterized`, the number of each test's parameters, by the test's unique id. */
    private static final Map<String, Integer> NUMBERS = new HashMap<>();
    /** What stands for the unique ids that hold such parameters. */
    private static final Map<String, String> KEYS = new HashMap<>();
    private static FileOutputStream journal;

    private final Deque<TestIdentifier> running = new ArrayDeque<>();
    private TestPlan plan;
    private volatile long progress;

    public static void main(String[] arguments) throws Exception {
        journal = new FileOutputStream(JOURNAL, true);
        for (String line : Files.readAllLines(Paths.get(JOURNAL), StandardCharsets.UTF_8)) {
            if (line.startsWith("ended\t")) {
                ENDED.add(line.substring(line.lastIndexOf('\t') + 1));
            }
        }
        PostDiscoveryFilter isLeft = test -> {
            numberParameters(test);
            return FilterResult.includedIf(!ENDED.contains(keyOf(test.getUniqueId())));
        };
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request().filters(isLeft);
        request.configurationParameter("junit.jupiter.extensions.autodetection.enabled", "true");
        request.configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        for (String name : System.getenv("FRAMEGRADE_CLASSES").split("\n")) {
            request.selectors(DiscoverySelectors.selectClass(name));
        }
        addOptions(request, arguments);
        FramegradeJUnit listener = new FramegradeJUnit();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> listener.stop("it called System.exit")));
        Thread watch = new Thread(listener::watch);
        watch.setDaemon(true);
        watch.start();
        LauncherFactory.create().execute(request.build(), listener);
        write("finished", "", "", "");
        Runtime.getRuntime().halt(0);
    }

    /**
     * JUnit 4 names parameters by their text, which may come from the student's `toString`, or be an address. So they
     * are numbered here, before any test is filtered out.
     */
    private static void numberParameters(TestDescriptor holder) {
        int number = 0;
        for (TestDescriptor group : holder.getChildren()) {
            String id = group.getUniqueId().toString();
            if (!id.startsWith("[engine:junit-vintage]") || !group.getDisplayName().startsWith("[")) {
                continue;
            }
            String key = keyOf(holder.getUniqueId()) + "/" + number;
            KEYS.putIfAbsent(id, key);
            for (TestDescriptor test : group.getChildren()) {
                KEYS.putIfAbsent(test.getUniqueId().toString(), key + "/" + withoutParameters(test.getDisplayName()));
                NUMBERS.putIfAbsent(test.getUniqueId().toString(), number);
            }
            number++;
        }
    }

    private static String withoutParameters(String name) {
        return name.split("\\[", 2)[0];
    }

    /** What stands for a unique id in every run. */
    private static String keyOf(Object id) {
        return oneLine(KEYS.getOrDefault(id.toString(), id.toString()));
    }

    /** The options of JUnit's console launcher that choose tests by their tags, or configure the run. */
    private static void addOptions(LauncherDiscoveryRequestBuilder request, String[] arguments) {
        for (int at = 0; at < arguments.length; at++) {
            String[] parts = arguments[at].split("=", 2);
            String value = parts.length > 1 ? parts[1] : at + 1 < arguments.length ? arguments[++at] : "";
            if (parts[0].equals("-t") || parts[0].equals("--include-tag")) {
                request.filters(TagFilter.includeTags(value));
            } else if (parts[0].equals("-T") || parts[0].equals("--exclude-tag")) {
                request.filters(TagFilter.excludeTags(value));
            } else if (parts[0].equals("--config") && value.contains("=")) {
                request.configurationParameter(value.split("=", 2)[0], value.split("=", 2)[1]);
            } else {
                write("broken", "", "", "`args` may hold --include-tag, --exclude-tag and --config, not " + parts[0]);
                Runtime.getRuntime().halt(0);
            }
        }
    }

    /** Passes over the invocations of a parameterised test that an earlier run has made. */
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        return ENDED.contains(oneLine(context.getUniqueId()))
                ? ConditionEvaluationResult.disabled("it has run")
                : ConditionEvaluationResult.enabled("it has not run");
    }

    @Override
    public synchronized void testPlanExecutionStarted(TestPlan started) {
        plan = started;
        for (TestIdentifier root : plan.getRoots()) {
            plan.getDescendants(root).stream().filter(this::isTest).forEach(this::list);
        }
    }

    @Override
    public synchronized void dynamicTestRegistered(TestIdentifier test) {
        if (test.isTest()) {
            plan.getParent(test).ifPresent(parent -> write("replaced", parent, ""));
            list(test);
        }
    }

    @Override
    public synchronized void executionStarted(TestIdentifier test) {
        progress++;
        running.push(test);
    }

    @Override
    public synchronized void executionSkipped(TestIdentifier test, String reason) {
        boolean isDisabled = false;
        for (Annotation annotation : annotationsOf(test)) {
            String name = annotation.annotationType().getSimpleName();
            isDisabled |= name.equals("Disabled") || name.equals("Ignore");
        }
        end(test, isDisabled ? "disabled" : "skipped", "");
    }

    @Override
    public synchronized void executionFinished(TestIdentifier test, TestExecutionResult result) {
        progress++;
        running.remove(test);
        if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            end(test, "skipped", "");
        } else if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            String why = result.getThrowable().map(FramegradeJUnit::describe).orElse("");
            end(test, "failed", why);
            // An assertion in `@AfterAll` checks the tests before it. Any other error there only fails to clean up.
            boolean isClass = test.getSource().filter(ClassSource.class::isInstance).isPresent();
            if (isClass && result.getThrowable().filter(AssertionError.class::isInstance).isPresent()) {
                plan.getDescendants(test).stream().filter(this::isTest).forEach(below -> write("failed", below, why));
            }
        } else if (test.isTest()) {
            end(test, "passed", "");
        } else {
            end(test, "skipped", "");
        }
    }

    /** Ends the run in the midst of a test, or of the code that prepares a class's tests. */
    private synchronized void stop(String why) {
        TestIdentifier test = running.peek();
        if (test != null) {
            end(test, "stopped", why);
            // A factory would make its tests again, and nothing can pass over one of them.
            running.stream().filter(above -> above.getUniqueId().contains("[test-factory:"))
                    .forEach(above -> end(above, "stopped", why));
            write("again", "", "", "");
        }
        Runtime.getRuntime().halt(0);
    }

    private void watch() {
        double seconds = Double.parseDouble(System.getenv("FRAMEGRADE_WALL_SECONDS"));
        double idleSeconds = Double.parseDouble(System.getenv("FRAMEGRADE_IDLE_SECONDS"));
        long seen = -1;
        double computedBefore = 0;
        long since = 0;
        while (true) {
            try {
                Thread.sleep(200);
            } catch (InterruptedException ignored) {
                continue;
            }
            double computed = ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1e3;
            if (seen != progress || progress == 0) {
                seen = progress;
                computedBefore = computed;
                since = System.nanoTime();
            } else if (computed - computedBefore > seconds) {
                stop("it kept computing for " + Math.round(seconds) + " s, as in a loop that never ends");
            } else if ((System.nanoTime() - since) / 1e9 > idleSeconds) {
                stop("it timed out");
            }
        }
    }

    /** A test, or a method whose tests are not known until it runs. */
    private boolean isTest(TestIdentifier test) {
        boolean isMethod = test.getSource().filter(MethodSource.class::isInstance).isPresent();
        return test.isTest() || isMethod && plan.getChildren(test).isEmpty();
    }

    /** Lists a test, with the points that an annotation such as `@GradedTest(max_score = 2)` gives it. */
    private void list(TestIdentifier test) {
        write("listed", test, "");
        for (Annotation annotation : annotationsOf(test)) {
            for (Method attribute : annotation.annotationType().getDeclaredMethods()) {
                String name = attribute.getName().equals("value")
                        ? annotation.annotationType().getSimpleName() : attribute.getName();
                name = name.toLowerCase().replace("_", "");
                try {
                    attribute.setAccessible(true);
                    if (name.matches("maxscore|points|weight|score|maxpoints")) {
                        write("weight", test, String.valueOf(attribute.invoke(annotation)));
                    } else if (name.equals("visibility")) {
                        write("visibility", test, String.valueOf(attribute.invoke(annotation)).toLowerCase());
                    }
                } catch (ReflectiveOperationException | RuntimeException unreadable) {
                    // Then it is not an annotation of the course's.
                }
            }
        }
    }

    /** Gives a result to a test, or to all those below it that have none. */
    private void end(TestIdentifier test, String kind, String why) {
        if (ENDED.add(keyOf(test.getUniqueId()))) {
            if (isTest(test)) {
                write(kind, test, why);
            }
            plan.getChildren(test).forEach(child -> end(child, kind, why));
            write("ended", "", "", keyOf(test.getUniqueId()));
        }
    }

    private static Annotation[] annotationsOf(TestIdentifier test) {
        TestSource source = test.getSource().orElse(null);
        try {
            ClassLoader loader = FramegradeJUnit.class.getClassLoader();
            if (source instanceof ClassSource) {
                return Class.forName(((ClassSource) source).getClassName(), false, loader).getAnnotations();
            }
            if (source instanceof MethodSource) {
                MethodSource method = (MethodSource) source;
                Class<?> holder = Class.forName(method.getClassName(), false, loader);
                for (; holder != null; holder = holder.getSuperclass()) {
                    for (Method declared : holder.getDeclaredMethods()) {
                        if (declared.getName().equals(method.getMethodName())) {
                            return declared.getAnnotations();
                        }
                    }
                }
            }
        } catch (ClassNotFoundException | LinkageError absent) {
            // The test itself will fail for that.
        }
        return new Annotation[0];
    }

    private static String describe(Throwable thrown) {
        boolean isAssertion = thrown instanceof AssertionError && thrown.getMessage() != null;
        return isAssertion ? thrown.getMessage() : thrown.toString();
    }

    private String classOf(TestIdentifier test) {
        TestSource source = test.getSource().orElse(null);
        if (source instanceof MethodSource) {
            return ((MethodSource) source).getClassName();
        }
        if (source instanceof ClassSource) {
            return ((ClassSource) source).getClassName();
        }
        Optional<TestIdentifier> parent = plan.getParent(test);
        return parent.map(this::classOf).orElse("");
    }

    private void write(String kind, TestIdentifier test, String detail) {
        String name = test.getLegacyReportingName();
        Integer number = NUMBERS.get(test.getUniqueId());
        write(kind, classOf(test), number == null ? name : withoutParameters(name) + "[" + number + "]", detail);
    }

    private static void write(String kind, String holder, String name, String detail) {
        String line = String.join("\t", kind, oneLine(holder), oneLine(name), oneLine(detail)) + "\n";
        try {
            journal.write(line.getBytes(StandardCharsets.UTF_8));
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    private static String oneLine(Object text) {
        String whole = text.toString();
        return whole.substring(0, Math.min(whole.length(), 2000)).replaceAll("\\p{Cntrl}", " ");
    }
}
