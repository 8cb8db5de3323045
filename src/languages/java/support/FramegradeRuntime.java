/** Makes the calls of one case, and shows what each gives. {@code play/calls.rs} has the protocol. */
final class FramegradeRuntime {
    interface Value { java.lang.Object get() throws java.lang.Throwable; }
    interface Action { void run() throws java.lang.Throwable; }

    private static final int LONGEST = 256 << 10;
    private static final int DEEPEST = 100;
    private static final java.io.PrintStream CONSOLE = java.lang.System.out;
    private static java.io.OutputStream results;
    private static java.lang.String plan;
    /** The line under way, or 0. */
    private static int line;

    private FramegradeRuntime() {}

    /** Loads the classes, so that what they print then belongs to no call. Returns the script's number. */
    static int start(java.lang.String... classes) throws java.io.IOException {
        try (java.io.BufferedReader given = new java.io.BufferedReader(new java.io.FileReader(".calls-plan"))) {
            java.lang.String[] heading = given.readLine().split(" ");
            plan = heading[1];
            results = new java.io.FileOutputStream(".calls-results", true);
            for (java.lang.String name : classes) {
                try {
                    java.lang.Class.forName(name);
                } catch (java.lang.Throwable error) {
                    // Each call that needs the class will fail by itself.
                }
            }
            return java.lang.Integer.parseInt(heading[0]);
        }
    }

    private static void mark(java.lang.String result, int turn) throws java.io.IOException {
        java.lang.System.out.flush();
        CONSOLE.print(new java.lang.StringBuilder("\u001e").append(turn).append('\u001e'));
        CONSOLE.flush();
        results.write(new java.lang.StringBuilder().append(line).append(' ').append(result).append('\n').toString().getBytes("UTF-8"));
        line = turn;
    }

    static boolean begin(int number) throws java.io.IOException {
        if (plan.charAt(number - 1) != 'r') return false;
        line = number;
        mark("began", number);
        return true;
    }

    static void end() throws java.io.IOException {
        if (line != 0) mark("done", 0);
    }

    static void call(Action action) throws java.lang.Throwable { action.run(); }

    static void call(Value value) throws java.lang.Throwable { returned(value.get()); }

    static void returned(java.lang.Object value) throws java.io.IOException {
        java.lang.StringBuilder shown = new java.lang.StringBuilder();
        mark("returned ".concat(show(value, shown, 0) ? shown.toString() : "<too large>"), 0);
    }

    static void threw(java.lang.Throwable error) throws java.io.IOException {
        java.lang.StringBuilder text = new java.lang.StringBuilder("threw ").append(error.getClass().getSimpleName());
        java.lang.Class<?> base = error.getClass().getSuperclass();
        for (; !base.isAssignableFrom(java.lang.RuntimeException.class); base = base.getSuperclass()) {
            text.append(" < ").append(base.getSimpleName());
        }
        text.append(": ").append(error.getMessage() == null ? "" : error.getMessage().replaceAll("\\s", " "));
        for (java.lang.StackTraceElement frame : error.getStackTrace()) {
            if (frame.getClassName().matches("(java|jdk|sun)\\..*|(.*\\.)?Framegrade.*")) continue;
            text.append('\t').append(frame.getFileName()).append(':').append(frame.getLineNumber());
            break;
        }
        if (line != 0) mark(text.toString(), 0);
    }

    /** Returns whether the value fits. */
    private static boolean show(java.lang.Object value, java.lang.StringBuilder to, int depth) {
        if (depth > DEEPEST) return false;
        if (value == null || value instanceof java.lang.Boolean || value instanceof java.lang.Number) {
            boolean isFloat = value instanceof java.lang.Float && java.lang.Float.isFinite((java.lang.Float) value);
            to.append(value).append(isFloat ? "f" : "");
        } else if (value instanceof java.lang.CharSequence || value instanceof java.lang.Character) {
            quote(value.toString(), value instanceof java.lang.Character ? '\'' : '"', to);
        } else if (value instanceof java.lang.Enum) {
            to.append(((java.lang.Enum<?>) value).name());
        } else if (value.getClass().isArray()) {
            java.util.List<java.lang.Object> items = new java.util.ArrayList<>();
            for (int at = 0; at < java.lang.reflect.Array.getLength(value) && at <= LONGEST; at++) {
                items.add(java.lang.reflect.Array.get(value, at));
            }
            return each("[", items, "]", to, depth);
        } else if (value instanceof java.util.Map) {
            return each("{", ((java.util.Map<?, ?>) value).entrySet(), "}", to, depth);
        } else if (value instanceof java.util.Set) {
            return each("{", (java.util.Set<?>) value, "}", to, depth);
        } else if (value instanceof java.util.Collection) {
            return each("[", (java.util.Collection<?>) value, "]", to, depth);
        } else if (value instanceof java.util.Map.Entry) {
            java.util.Map.Entry<?, ?> entry = (java.util.Map.Entry<?, ?>) value;
            return show(entry.getKey(), to, depth + 1) && show(entry.getValue(), to.append(": "), depth + 1);
        } else if (value instanceof java.util.Optional) {
            java.util.Optional<?> held = (java.util.Optional<?>) value;
            return each("Optional(", held.isPresent() ? java.util.Collections.singleton(held.get()) : java.util.Collections.emptySet(), ")", to, depth);
        } else if (value.toString().startsWith(value.getClass().getName().concat("@"))) {
            to.append('<').append(value.getClass().getSimpleName()).append('>');
        } else {
            quote(value.toString(), '"', to.append(value.getClass().getSimpleName()).append('('));
            to.append(')');
        }
        return to.length() <= LONGEST;
    }

    private static boolean each(java.lang.String open, java.lang.Iterable<?> items, java.lang.String close, java.lang.StringBuilder to, int depth) {
        java.util.List<java.lang.String> all = new java.util.ArrayList<>();
        int length = to.length();
        for (java.lang.Object item : items) {
            java.lang.StringBuilder shown = new java.lang.StringBuilder();
            if (!show(item, shown, depth + 1) || (length += shown.length() + 2) > LONGEST) return false;
            all.add(shown.toString());
        }
        // The order of a hashed set may differ from run to run.
        if (open.equals("{")) java.util.Collections.sort(all);
        to.append(open).append(java.lang.String.join(", ", all)).append(close);
        return true;
    }

    private static void quote(java.lang.String text, char quote, java.lang.StringBuilder to) {
        to.append(quote);
        for (char c : text.toCharArray()) {
            if (c == quote || c == '\\') to.append('\\').append(c);
            else if (c == '\n' || c == '\t') to.append(c == '\n' ? "\\n" : "\\t");
            else if (c < 32 || c == 127) to.append(java.lang.String.format("\\x%02x", (int) c));
            else to.append(c);
        }
        to.append(quote);
    }
}
