import static java.time.LocalDate.now;

import java.time.*;
import java.util.*;
import java.util.function.Supplier;

public class Dates {
    public static void main(String[] args) {
        ZoneId zone = ZoneId.systemDefault();
        Supplier<LocalDate> today = LocalDate::now;
        Object[] moments = {
            now(), today.get(), LocalDate.now(zone), LocalDate.now(Clock.systemUTC()), LocalDate.now(Clock.system(zone)),
            LocalDateTime
                .now(), LocalDateTime.now(zone), ZonedDateTime.now(), ZonedDateTime.now(ZoneOffset.UTC), OffsetDateTime.now(),
            Year.now().atMonthDay(MonthDay.now()), YearMonth.now(zone).atDay(MonthDay.now(zone).getDayOfMonth()),
            new Date(), Date.from(Instant.now()), System.currentTimeMillis(), Clock.systemDefaultZone().millis(),
            Calendar.getInstance(), Calendar.getInstance(TimeZone.getDefault()), Calendar.getInstance(Locale.US),
            new GregorianCalendar(), new GregorianCalendar(TimeZone.getDefault(), Locale.US), GregorianCalendar.getInstance(),
        };
        for (Object moment : moments) System.out.printf("%tF%n", moment);
    }
}
