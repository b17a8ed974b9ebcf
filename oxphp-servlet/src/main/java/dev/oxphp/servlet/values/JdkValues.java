package dev.oxphp.servlet.values;

import static java.util.Map.entry;

import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAmount;
import java.util.Calendar;
import java.util.Currency;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TimeZone;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The JDK's classes, beyond numbers and strings, that PHP has as a date, an interval or a text. */
@SuppressWarnings("JavaUtilDate") // Entities have them.
final class JdkValues {
  /** How a class is made from what PHP sent, and from its text. */
  private record Maker<T>(Function<T, Object> fromValue, Function<String, Object> fromText) {}

  private static final Map<Class<?>, Maker<ZonedDateTime>> DATES =
      Map.ofEntries(
          date(ZonedDateTime.class, date -> date, ZonedDateTime::parse),
          date(OffsetDateTime.class, OffsetDateTime::from, OffsetDateTime::parse),
          date(OffsetTime.class, OffsetTime::from, OffsetTime::parse),
          date(Instant.class, Instant::from, Instant::parse),
          date(LocalDateTime.class, LocalDateTime::from, LocalDateTime::parse),
          date(LocalDate.class, LocalDate::from, LocalDate::parse),
          date(LocalTime.class, LocalTime::from, LocalTime::parse),
          date(YearMonth.class, YearMonth::from, YearMonth::parse),
          date(Year.class, Year::from, Year::parse),
          date(MonthDay.class, MonthDay::from, MonthDay::parse),
          older(Date.class, date -> Date.from(date.toInstant())),
          older(Timestamp.class, date -> Timestamp.from(date.toInstant())),
          older(Calendar.class, GregorianCalendar::from),
          older(GregorianCalendar.class, GregorianCalendar::from),
          date(
              java.sql.Date.class,
              date -> java.sql.Date.valueOf(date.toLocalDate()),
              text -> java.sql.Date.valueOf(LocalDate.parse(text))),
          date(
              java.sql.Time.class,
              date -> java.sql.Time.valueOf(date.toLocalTime()),
              text -> java.sql.Time.valueOf(LocalTime.parse(text))));

  private static final Map<Class<?>, Maker<Interval>> INTERVALS =
      Map.of(
          Duration.class, new Maker<>(Interval::toDuration, Duration::parse),
          Period.class, new Maker<>(Interval::toPeriod, Period::parse));

  private static final Map<Class<?>, Function<String, Object>> TEXTS =
      Map.of(
          URI.class, URI::create,
          URL.class, JdkValues::url,
          ZoneId.class, ZoneId::of,
          ZoneOffset.class, ZoneOffset::of,
          TimeZone.class, text -> TimeZone.getTimeZone(ZoneId.of(text)),
          Currency.class, Currency::getInstance,
          Locale.class,
              text -> new Locale.Builder().setLanguageTag(text.replace('_', '-')).build());

  private JdkValues() {}

  private static Map.Entry<Class<?>, Maker<ZonedDateTime>> date(
      Class<?> type, Function<ZonedDateTime, Object> fromDate, Function<String, Object> fromText) {
    return entry(type, new Maker<>(fromDate, fromText));
  }

  private static Map.Entry<Class<?>, Maker<ZonedDateTime>> older(
      Class<?> type, Function<ZonedDateTime, Object> fromDate) {
    return date(type, fromDate, text -> fromDate.apply(ZonedDateTime.parse(text)));
  }

  private static URL url(String text) {
    try {
      return URI.create(text).toURL();
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  static boolean isDate(Class<?> type) {
    return DATES.containsKey(type);
  }

  static boolean isInterval(Class<?> type) {
    return INTERVALS.containsKey(type);
  }

  static boolean isText(Class<?> type) {
    return TEXTS.containsKey(type);
  }

  static boolean has(Class<?> type) {
    return isDate(type) || isInterval(type) || isText(type);
  }

  /** Null unless the value crosses as a text. */
  static @Nullable String textOf(@Nullable Object value) {
    if (value instanceof TimeZone zone) {
      return zone.getID();
    } else if (value instanceof Locale locale) {
      return locale.toLanguageTag();
    }
    return value != null && (value instanceof ZoneId || isText(value.getClass()))
        ? value.toString()
        : null;
  }

  /** Makes one of these classes from a value of a {@link Question}, or throws why it can't. */
  static Object make(Class<?> type, @Nullable Object value) {
    Maker<ZonedDateTime> date = DATES.get(type);
    if (date != null) {
      return value instanceof ZonedDateTime given
          ? date.fromValue.apply(given)
          : date.fromText.apply(text(value, "a DateTimeInterface, or an ISO 8601 string"));
    }
    Maker<Interval> interval = INTERVALS.get(type);
    if (interval != null) {
      return value instanceof TemporalAmount given
          ? interval.fromValue.apply(Interval.of(given))
          : interval.fromText.apply(text(value, "a DateInterval, or an ISO 8601 string"));
    }
    return Objects.requireNonNull(TEXTS.get(type)).apply(text(value, "a string"));
  }

  private static String text(@Nullable Object value, String expected) {
    if (value instanceof String text) {
      return text;
    }
    throw new IllegalArgumentException("Expected " + expected);
  }
}
