import java.util.Scanner;

class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int due = 50;
        while (due > 0) {
            System.out.println("Amount due: " + due);
            System.out.print("Coin: ");
            int coin = in.nextInt();
            if (coin == 5 || coin == 10 || coin == 25) due -= coin;
        }
        int change = -due, coins = 0;
        while (change >= 5) {
            change -= 5;
            coins += 1;
        }
        System.out.println("Nickels back: " + coins);
    }
}
