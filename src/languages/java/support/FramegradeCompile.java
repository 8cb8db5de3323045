import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Paths;

/** Runs javac once for each line that it reads, on the arguments in a file, and prints the exit code. */
public final class FramegradeCompile {
    public static void main(String[] unused) throws IOException {
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in));
        while (orders.readLine() != null) {
            String[] arguments = new String(Files.readAllBytes(Paths.get(".framegrade-arguments")), "UTF-8").split("\0");
            int code;
            try (PrintWriter said = new PrintWriter(".framegrade-said", "UTF-8")) {
                code = com.sun.tools.javac.Main.compile(arguments, said);
            }
            System.out.println(code);
        }
    }
}
