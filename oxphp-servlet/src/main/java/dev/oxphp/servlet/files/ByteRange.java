package dev.oxphp.servlet.files;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A part of a file. An empty one, when asked for, can't be satisfied. */
record ByteRange(long start, long length) {
  private static final Pattern SINGLE =
      Pattern.compile(
          "bytes=\\s*(?:(\\d{1,18})-(\\d{0,18})|-(\\d{1,18}))", Pattern.CASE_INSENSITIVE);

  /**
   * Null for a header that is malformed or asks for several ranges: HTTP lets a server ignore it.
   */
  static @Nullable ByteRange parse(String header, long size) {
    Matcher range = SINGLE.matcher(header);
    if (!range.matches()) {
      return null;
    }
    if (range.group(3) != null) {
      long length = Math.min(size, Long.parseLong(range.group(3)));
      return new ByteRange(size - length, length);
    }
    long start = Long.parseLong(range.group(1));
    long end = range.group(2).isEmpty() ? size : Math.min(size, Long.parseLong(range.group(2)) + 1);
    return new ByteRange(start, Math.max(0, end - start));
  }
}
