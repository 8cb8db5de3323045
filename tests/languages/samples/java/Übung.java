import java.util.*;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

public class Übung {
    static class Die extends Random {
        Die() {
            super(new Random(3).nextLong());
        }
    }

    public static void main(String[] args) {
        int n = new Scanner(System.in).nextInt();
        Random seeded = new Random(42), chosen = new Random(n > 2 ? 5 : 6);
        List<Integer> cards = new ArrayList<>(List.of(1, 2, 3, 4, 5));
        Collections.shuffle(cards, seeded);
        System.out.println(cards + " " + seeded.nextGaussian() + " " + chosen.nextInt(99) + " " + new Die().nextInt(99));
        Supplier<Date> today = Date::new;
        System.out.println(seeded.getClass() + " " + today.get().getClass() + " " + new GregorianCalendar().getClass());
        ThreadLocalRandom local = ThreadLocalRandom.current();
        switch (n) {
            case -1: case 0: case 1: n += 1000; break;
            default: n = local.nextInt(7, 8);
        }
        switch ("n" + n) {
            case "n7": System.out.println(Math.random() < 1e300 && local.nextLong(1) == 0L); break;
            case "other": break;
        }
    }
}
