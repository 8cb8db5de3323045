import java.io.*;

public class _1_Streams {
    public static void main(String... args) throws IOException {
        System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, "UTF-8"));
        System.setIn(new BufferedInputStream(System.in));
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        try (PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)))) {
            out.println("Größe " + in.readLine() + " " + in.lines().count());
        }
    }
}
