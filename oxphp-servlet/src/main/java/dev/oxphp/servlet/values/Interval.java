package dev.oxphp.servlet.values;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAmount;
import java.time.temporal.TemporalUnit;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@code DateInterval}, which may have both a date's part and a time's, as no class of Java has.
 *
 * @param total the whole of it, if it is the difference of two dates
 */
record Interval(Period period, Duration time, @Nullable Duration total) implements TemporalAmount {
  /** How many numbers an {@code ox_interval} has. */
  static final int PARTS = 9;

  /** From a Period, a Duration or one of these. */
  static Interval of(TemporalAmount amount) {
    if (amount instanceof Period period) {
      return new Interval(period, Duration.ZERO, null);
    }
    return amount instanceof Duration time
        ? new Interval(Period.ZERO, time, null)
        : (Interval) amount;
  }

  /** A Duration or a Period if that says all of it. Throws ArithmeticException if too long. */
  static TemporalAmount read(long[] parts) {
    int sign = parts[7] == 0 ? 1 : -1;
    Period period =
        Period.of(Math.toIntExact(parts[0]), Math.toIntExact(parts[1]), Math.toIntExact(parts[2]))
            .multipliedBy(sign);
    Duration time =
        Duration.ofHours(parts[3])
            .plusMinutes(parts[4])
            .plusSeconds(parts[5])
            .plus(parts[6], ChronoUnit.MICROS)
            .multipliedBy(sign);
    if (period.isZero()) {
      return time;
    } else if (parts[8] >= 0) {
      return new Interval(period, time, time.plusDays(sign * parts[8]));
    }
    return time.isZero() ? period : new Interval(period, time, null);
  }

  /** PHP has a flag for the sign, and code that shows an interval expects no other. */
  long[] parts() {
    boolean positive =
        period.getYears() > 0
            || period.getMonths() > 0
            || period.getDays() > 0
            || time.compareTo(Duration.ZERO) > 0;
    boolean inverted = !positive && (period.isNegative() || time.isNegative());
    long sign = inverted ? -1 : 1;
    Duration size = time.abs();
    long timeSign = time.isNegative() ? -sign : sign;
    return new long[] {
      sign * period.getYears(),
      sign * period.getMonths(),
      sign * period.getDays(),
      timeSign * size.toHours(),
      timeSign * size.toMinutesPart(),
      timeSign * size.toSecondsPart(),
      timeSign * (size.toNanosPart() / 1000),
      inverted ? 1 : 0,
      total == null ? -1 : Math.abs(total.minus(time).toDays())
    };
  }

  Duration toDuration() {
    if (total == null && (period.getYears() != 0 || period.getMonths() != 0)) {
      throw new DateTimeException("Months and years have no fixed length; use a Period");
    }
    return total == null ? time.plusDays(period.getDays()) : total;
  }

  Period toPeriod() {
    if (!time.isZero()) {
      throw new DateTimeException("A Period has no hours, minutes or seconds; use a Duration");
    }
    return period;
  }

  @Override
  public long get(TemporalUnit unit) {
    return period.getUnits().contains(unit) ? period.get(unit) : time.get(unit);
  }

  @Override
  public List<TemporalUnit> getUnits() {
    return Stream.concat(period.getUnits().stream(), time.getUnits().stream()).toList();
  }

  @Override
  public Temporal addTo(Temporal temporal) {
    return temporal.plus(period).plus(time);
  }

  @Override
  public Temporal subtractFrom(Temporal temporal) {
    return temporal.minus(period).minus(time);
  }
}
