public class Lab {
    static int distance(int a, int b) {
        if (a > b) return «a - b|a + b»;
        return «b - a|b»;
    }

    static int product(int a, int b) { return «a * b|a * a»; }

    static boolean is_even(int n) { return n % 2 == «0|1»; }

    public static void main(String[] arguments) throws Exception {
        var in = new java.io.BufferedReader(new java.io.InputStreamReader(System.in));
        System.out.print("First number: ");
        int a = Integer.parseInt(in.readLine());
        System.out.print("Second number: ");
        int b = Integer.parseInt(in.readLine());
        System.out.printf("Distance: %d%nProduct: %d%n%s%n", distance(a, b), product(a, b), is_even(a) ? "Even" : "Odd");
    }
}
