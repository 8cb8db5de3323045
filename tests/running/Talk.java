import java.util.Scanner;

/** Answers each line, as student.c does. */
public class Talk {
    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        System.out.print("> ");
        while (input.hasNextLine()) {
            System.out.print("got\n" + input.nextLine() + "\ndone\n> ");
        }
    }
}
