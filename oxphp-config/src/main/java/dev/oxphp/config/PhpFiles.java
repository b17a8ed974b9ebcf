package dev.oxphp.config;

import java.nio.file.Path;
import java.util.regex.Pattern;

/** Tells by a file's name whether it runs, and whether its bytes must stay on the server. */
public final class PhpFiles {
  // The extension need not be the last: editors and people leave index.php~ and db.php.bak behind.
  private static final Pattern SOURCE =
      Pattern.compile(
          "\\.(php\\d*|phps|phpt|pht|phtml?|phar|inc)(?![a-z0-9])", Pattern.CASE_INSENSITIVE);

  private PhpFiles() {}

  public static boolean isRunnable(Path file) {
    return file.toString().endsWith(".php");
  }

  public static boolean isSource(Path file) {
    Path name = file.getFileName();
    return name != null && isSource(name.toString());
  }

  public static boolean isSource(String name) {
    return SOURCE.matcher(name).find();
  }
}
