package dev.oxphp.servlet.values;

import static java.time.ZoneOffset.UTC;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Date;
import org.jspecify.annotations.Nullable;

/**
 * A date as it crosses; {@code jakarta/dates.c} is the other half.
 *
 * @param offset seconds east of UTC
 * @param zone empty for a bare offset. Null for a date that has no zone, which is given as in UTC
 */
record Moment(Instant instant, int offset, @Nullable String zone) {
  private static final int LEAP_YEAR = 1972;

  /** Null for a value that is no date. */
  @SuppressWarnings("JavaUtilDate") // Entities have them.
  static @Nullable Moment of(Object value) {
    if (value instanceof ZonedDateTime date) {
      ZoneId zone = date.getZone();
      return new Moment(
          date.toInstant(),
          date.getOffset().getTotalSeconds(),
          zone instanceof ZoneOffset ? "" : zone.getId());
    } else if (value instanceof Instant instant) {
      return new Moment(instant, 0, "UTC");
    } else if (value instanceof OffsetDateTime date) {
      return of(date.toZonedDateTime());
    } else if (value instanceof OffsetTime time) {
      return of(time.atDate(LocalDate.EPOCH));
    } else if (value instanceof LocalDateTime date) {
      return new Moment(date.toInstant(UTC), 0, null);
    } else if (value instanceof LocalDate date) {
      return of(date.atStartOfDay());
    } else if (value instanceof LocalTime time) {
      return of(time.atDate(LocalDate.EPOCH));
    } else if (value instanceof YearMonth month) {
      return of(month.atDay(1));
    } else if (value instanceof Year year) {
      return of(year.atDay(1));
    } else if (value instanceof MonthDay day) {
      return of(day.atYear(LEAP_YEAR));
    } else if (value instanceof Calendar date) {
      return of(date.toInstant().atZone(date.getTimeZone().toZoneId()));
    } else if (value instanceof java.sql.Date date) {
      return of(date.toLocalDate());
    } else if (value instanceof java.sql.Time time) {
      return of(time.toLocalTime());
    }
    return value instanceof Date date ? of(date.toInstant()) : null;
  }

  /** With the bare offset if Java lacks the zone, or has other rules for it. */
  ZonedDateTime toDate() {
    ZonedDateTime date = instant.atZone(ZoneOffset.ofTotalSeconds(offset));
    if (zone == null || zone.isEmpty()) {
      return date;
    }
    try {
      ZonedDateTime named = instant.atZone(ZoneId.of(zone));
      return named.getOffset().equals(date.getOffset()) ? named : date;
    } catch (DateTimeException unknown) {
      return date;
    }
  }
}
