package dev.oxphp.servlet.routing;

import dev.oxphp.servlet.http.WireText;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * From the many ways of writing a path to one.
 *
 * <p>Containers differ: WildFly keeps {@code //} and {@code %2F}, and all cut {@code ;x} from each
 * segment, which to PHP is part of the path. So the client's own text is decoded here, as nginx and
 * Apache do it.
 */
final class Spellings {
  private static final Pattern SLASHES = Pattern.compile("//+");
  private static final Pattern ENCODED_SLASH = Pattern.compile("%2[fF]");
  private static final Pattern PARAMETERS = Pattern.compile(";[^/]*");
  private static final Pattern SESSION_ID = Pattern.compile(";jsessionid=[^/;]*");

  /** Further segments keep their parameters. */
  private static final int MOST_SEGMENTS_LOOKED_UP = 32;

  private Spellings() {}

  /**
   * See {@link Router#canonical}.
   *
   * @param exists whether the root has a file or folder at a path
   */
  static RequestPath canonical(String raw, String prefix, String path, Predicate<String> exists) {
    if (isPlain(raw)) {
      return new RequestPath(prefix, mergeSlashes(path), List.of());
    }
    String canonical = mergeSlashes(path);
    String bare = decode(PARAMETERS.matcher(raw).replaceAll(""));
    // Liberty decodes first, and so takes %3B for the start of a parameter too.
    String barer = PARAMETERS.matcher(bare).replaceAll("");
    // Otherwise the container's path stands: it kept the semicolons, or a filter or a welcome file
    // has changed the path.
    if (bare.startsWith(prefix)
        && List.of(loosely(bare), loosely(barer)).contains(loosely(prefix + path))) {
      String whole = decodeWithParameters(raw, prefix, exists);
      if ((whole + "/").startsWith(prefix + "/")) {
        canonical = whole.substring(prefix.length());
      }
    }
    return new RequestPath(prefix, canonical, readings(raw, prefix, canonical));
  }

  /** See {@link Router#canonicalOfCut}. */
  static @Nullable RequestPath canonicalOfCut(
      String raw, String prefix, String path, DocumentRoot root) {
    int at = isPlain(raw) ? -1 : decode(raw).indexOf(';');
    String read = at < 0 ? null : decode(raw).substring(0, at);
    if (read == null || read.equals(decode(PARAMETERS.matcher(raw).replaceAll("")))) {
      return canonical(raw, prefix, path, root::exists);
    }
    String whole = decodeWithParameters(raw, prefix, root::exists);
    if (!read.startsWith(prefix) || !whole.startsWith(prefix + "/")) {
      return null;
    }
    String start = read.substring(prefix.length());
    boolean startIsFile = root.exists(start) && !root.isDirectory(start);
    if (!whole.startsWith(read + ";") && !startIsFile) {
      return null;
    }
    String canonical = whole.substring(prefix.length());
    return new RequestPath(prefix, canonical, readings(raw, prefix, canonical));
  }

  static String mergeSlashes(String path) {
    return path.contains("//") ? SLASHES.matcher(path).replaceAll("/") : path;
  }

  /** The route that a framework makes of a path, if its script is the one given. */
  static void addRoutes(String prefix, String script, String path, Set<String> routes) {
    String folder = script.substring(0, script.lastIndexOf('/'));
    if (path.startsWith(script)) {
      routes.add(folder + rooted(path.substring(script.length())));
    }
    // Symfony looks for the script's whole name anywhere in a URL that starts with another folder.
    int at = prefix.isEmpty() && folder.isEmpty() ? -1 : path.indexOf(prefix + script, 1);
    if (at > 0) {
      routes.add(folder + rooted(path.substring(at + prefix.length() + script.length())));
    }
  }

  private static String rooted(String route) {
    return route.startsWith("/") ? route : "/" + route;
  }

  private static boolean isPlain(String raw) {
    for (int i = 0; i < raw.length(); i++) {
      char c = raw.charAt(i);
      if (c == '%' || c == ';' || c == '#' || (c == '/' && raw.startsWith("/", i + 1))) {
        return false;
      }
    }
    return true;
  }

  /**
   * A segment loses its parameters only while that makes it name the prefix, a file or a folder.
   */
  private static String decodeWithParameters(String raw, String prefix, Predicate<String> exists) {
    String rest = SESSION_ID.matcher(raw).replaceAll("");
    String done = "";
    for (int i = 0; i < MOST_SEGMENTS_LOOKED_UP && rest.contains(";"); i++) {
      int at = rest.indexOf(';');
      int slash = rest.indexOf('/', at);
      int end = slash < 0 ? rest.length() : slash;
      String without = mergeSlashes(done + decode(rest.substring(0, at)));
      String with = without + decode(rest.substring(at, end));
      if (without.length() <= prefix.length()) {
        done = without;
      } else if (exists.test(with.substring(prefix.length()))) {
        done = with;
      } else if (exists.test(without.substring(prefix.length()))) {
        done = without;
      } else {
        break;
      }
      rest = rest.substring(end);
    }
    return mergeSlashes(done + decode(rest));
  }

  private static List<String> readings(String raw, String prefix, String canonical) {
    Set<String> texts = new LinkedHashSet<>(List.of(raw));
    // parse_url() drops a fragment, and takes what follows two leading slashes for a host.
    if (raw.indexOf('#') >= 0) {
      texts.add(raw.substring(0, raw.indexOf('#')));
    }
    for (String text : List.copyOf(texts)) {
      if (text.startsWith("//") && text.indexOf('/', 2) > 2) {
        texts.add(text.substring(text.indexOf('/', 2)));
      }
    }
    Set<String> readings = new LinkedHashSet<>();
    for (String text : texts) {
      if (!text.equals(raw)) {
        readings.add(decode(text));
      }
      // To whoever writes a constraint, /admin;x/y is under /admin.
      readings.add(decode(PARAMETERS.matcher(text).replaceAll("")));
    }
    readings.add(prefix + mergeSlashes(PARAMETERS.matcher(canonical).replaceAll("")));
    return readings.stream()
        .filter(whole -> whole.startsWith(prefix + "/"))
        .map(whole -> whole.substring(prefix.length()))
        .filter(reading -> !reading.equals(canonical))
        .toList();
  }

  private static String decode(String raw) {
    return mergeSlashes(WireText.asUtf8(WireText.percentDecode(raw)));
  }

  private static String loosely(String path) {
    return mergeSlashes(ENCODED_SLASH.matcher(path).replaceAll("/"));
  }
}
