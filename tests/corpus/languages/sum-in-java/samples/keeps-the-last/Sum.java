import java.util.Scanner;

public class Sum {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.print("How many? ");
        int count = in.nextInt(), sum = 0;
        for (int i = 0; i < count; i++) {
            System.out.print("Number: ");
            sum = in.nextInt();
        }
        System.out.println("Sum: " + sum);
    }
}
