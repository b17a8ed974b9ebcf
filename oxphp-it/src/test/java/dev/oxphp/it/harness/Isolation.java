package dev.oxphp.it.harness;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The values of {@code WORKER_ISOLATION}. */
public enum Isolation {
  PROCESS,
  THREAD;

  static final String SETTING = "WORKER_ISOLATION";

  /** The one that the system property {@code it.isolation} names, if it is set. */
  static Optional<Isolation> chosen() {
    return Optional.ofNullable(System.getProperty("it.isolation"))
        .map(name -> valueOf(name.toUpperCase(Locale.ROOT)));
  }

  /** For a test that takes its isolation as a parameter. */
  static Stream<Isolation> chosenOrBoth() {
    return chosen().map(Stream::of).orElseGet(() -> Stream.of(values()));
  }

  /** That of a test that demands none. */
  static Isolation ofThisRun() {
    return chosen().orElse(PROCESS);
  }

  /** As the setting spells it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
