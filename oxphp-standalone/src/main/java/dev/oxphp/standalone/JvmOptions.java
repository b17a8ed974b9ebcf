package dev.oxphp.standalone;

import java.util.List;

/**
 * The JVM options that suit the server. Its live data is a few MiB, and the JVM's own choices, made
 * for large Java programs, would let the heap take hundreds.
 */
final class JvmOptions {
  /** More cores serve more requests, so this keeps the collections' share of the time the same. */
  private static final int YOUNG_MIB_FOR_A_CORE = 8;

  private static final int LEAST_YOUNG_MIB = 16;

  /** Resident only once it is used. With less, bodies that wait cause many full collections. */
  private static final int OLD_MIB = 128;

  private JvmOptions() {}

  /** None for a JVM that somebody has tuned, or that runs an agent, which must not start twice. */
  static List<String> toAdd(List<String> given, int cores, long mostHeapBytes) {
    if (!given.stream().allMatch(JvmOptions::leavesTheChoiceToUs)) {
      return List.of();
    }
    long mostMib = mostHeapBytes >> 20;
    long wantedMib = Math.max(LEAST_YOUNG_MIB, (long) cores * YOUNG_MIB_FOR_A_CORE);
    long youngMib = Math.min(wantedMib, mostMib / 4);
    long firstMib = Math.min(youngMib + OLD_MIB, mostMib / 2);
    return List.of(
        "-XX:+UseSerialGC",
        "-Xmn" + youngMib + "m",
        "-Xms" + firstMib + "m",
        // A request passes a long chain of handlers, and each would be compiled with copies of
        // those after it. These halve the JIT's work, and the result is as fast.
        "-XX:FreqInlineSize=100",
        "-XX:InlineSmallCode=1000");
  }

  private static boolean leavesTheChoiceToUs(String option) {
    return option.startsWith("-Xmx")
        || option.startsWith("-XX:MaxRAMPercentage=")
        || (option.startsWith("-D") && !option.startsWith("-Dcom.sun.management"));
  }
}
