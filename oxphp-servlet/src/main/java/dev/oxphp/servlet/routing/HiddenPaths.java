package dev.oxphp.servlet.routing;

import dev.oxphp.servlet.http.WireText;
import java.util.regex.Pattern;

/** The paths that get 404 without a look at the disk, and without PHP. */
public final class HiddenPaths {
  static final Pattern HIDDEN =
      Pattern.compile(
          String.join(
              "|",
              "/\\.(?!well-known(?:/|\\z))",
              "/WEB-INF(?:[/;]|\\z)",
              "\\x00",
              // Traversal as another layer might read it: backslashes, encoded twice, overlong
              // UTF-8.
              "(?:[/\\\\]|%2f|%5c)(?:\\.|%2e|\\xC0\\xAE){2}(?:[/\\\\;]|%2f|%5c|\\xC0\\xAF|\\z)"),
          Pattern.CASE_INSENSITIVE);

  private HiddenPaths() {}

  /** Judges the path as the client sent it, since a container resolves dot segments unasked. */
  public static boolean matchesRaw(String rawPath) {
    return matches(WireText.percentDecode(rawPath));
  }

  public static boolean matches(String decodedPath) {
    return mayMatch(decodedPath) && HIDDEN.matcher(decodedPath).find();
  }

  /** Spares the usual path the pattern, which is tried at each of its characters. */
  private static boolean mayMatch(String path) {
    for (int i = 0; i < path.length(); i++) {
      boolean suspect =
          switch (path.charAt(i)) {
            case 0, '\\', '%', 0xC0 -> true;
            case '/' ->
                path.startsWith(".", i + 1) || path.regionMatches(true, i + 1, "WEB-", 0, 4);
            default -> false;
          };
      if (suspect) {
        return true;
      }
    }
    return false;
  }
}
