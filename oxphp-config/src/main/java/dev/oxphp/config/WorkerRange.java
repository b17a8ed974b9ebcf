package dev.oxphp.config;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The value of {@code PHP_WORKERS}. */
record WorkerRange(int min, int max) {
  private static final Pattern SYNTAX = Pattern.compile("(\\d{1,4})(?:\\s*:\\s*(\\d{1,4}))?");

  static WorkerRange parse(String text, int cpus) {
    Matcher parts = SYNTAX.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException("must be N or MIN:MAX, whole numbers from 0 to 9999");
    }
    int first = Integer.parseInt(parts.group(1));
    if (parts.group(2) == null) {
      int size = first == 0 ? defaultSize(cpus) : first;
      return new WorkerRange(size, size);
    }
    int second = Integer.parseInt(parts.group(2));
    // A bound that is left to the machine gives way to one that was chosen.
    int max = second == 0 ? Math.max(first, cpus * 2) : second;
    int min = first == 0 ? Math.min(max, Math.max(1, cpus / 4)) : first;
    if (min > max) {
      throw new IllegalArgumentException("MIN must not exceed MAX");
    }
    return new WorkerRange(min, max);
  }

  static int defaultSize(int cpus) {
    return Math.max(1, cpus / 2);
  }
}
