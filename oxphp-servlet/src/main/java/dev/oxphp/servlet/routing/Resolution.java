package dev.oxphp.servlet.routing;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What answers a request, and every path that leads to the same thing. A rule that closes one of
 * those paths must refuse the request.
 *
 * @param paths below the servlet's prefix, each once, the request's own first: where a rewrite led,
 *     the script without its {@code PATH_INFO}, a folder and its index, a framework's route without
 *     the script's name, and where each link leads within the root
 * @param entry the path of {@code ENTRY_FILE}, if that answers and lies in the root. It answers for
 *     open and closed routes alike, so it is not one of the paths unless the request names it
 */
public record Resolution(Route route, List<String> paths, @Nullable String entry) {
  /** The file that runs or is sent, with its links resolved. */
  public @Nullable Path file() {
    if (route instanceof Route.Php php) {
      return php.script().file();
    }
    return route instanceof Route.Static sent ? sent.file() : null;
  }

  /** Whether these are the paths of a folder and its index, in either order. */
  public static boolean areOnePage(String one, String other) {
    return isIndexOf(one, other) || isIndexOf(other, one);
  }

  private static boolean isIndexOf(String file, String folder) {
    return folder.endsWith("/")
        && file.startsWith(folder)
        && file.startsWith("index.", folder.length())
        && file.indexOf('/', folder.length()) < 0;
  }
}
