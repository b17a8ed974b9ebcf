package dev.oxphp.servlet.database;

import dev.oxphp.servlet.database.RequestDatabases.Operation;
import dev.oxphp.servlet.database.SqlScanner.Syntax;
import dev.oxphp.servlet.tracing.Place.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Describes a statement for its span, without the values that are written in it. */
public final class Statements {
  static final int LONGEST_TEXT = 2048;

  /** In any other, a bare word may be a secret, as in {@code IDENTIFIED BY tiger}. */
  private static final Set<String> SHOWN =
      Set.of("SELECT", "INSERT", "UPDATE", "DELETE", "MERGE", "REPLACE", "WITH", "VALUES", "CALL");

  private static final Pattern KEYWORD = Pattern.compile("[A-Z]{2,16}");
  private static final Pattern COMMENT = Pattern.compile("(--|//|/\\*|#.).*", Pattern.DOTALL);

  /** Oracle's {@code q'[…]'}, which the scanner would take to end at a quote inside it. */
  private static final Pattern OWN_QUOTES = Pattern.compile("(?i)n?q");

  private Statements() {}

  public static boolean isTraced(Operation operation) {
    return operation == Operation.EXEC
        || operation == Operation.EXECUTE
        || operation == Operation.COMMIT;
  }

  /** Call this after the operation. */
  public static Statement describe(Operation operation, Source source, Input input) {
    Source.Profile profile = source.profile();
    String system = profile == null ? null : profile.product().toLowerCase(Locale.ROOT);
    if (operation == Operation.COMMIT) {
      return new Statement("COMMIT", source.name, system, null);
    }
    return profile == null
        ? new Statement("SQL", source.name, null, null)
        : describe(input.subject(), profile.dialect().syntax, source.name, system);
  }

  static Statement describe(String text, Set<Syntax> syntax, String name, @Nullable String system) {
    boolean cut = text.length() > LONGEST_TEXT;
    List<String> tokens = SqlScanner.tokens(cut ? text.substring(0, LONGEST_TEXT) : text, syntax);
    String first =
        tokens.stream()
            .filter(token -> !token.isBlank() && !token.equals("(") && !isComment(token))
            .findFirst()
            .orElse("")
            .toUpperCase(Locale.ROOT);
    return new Statement(
        KEYWORD.matcher(first).matches() ? first : "SQL",
        name,
        system,
        SHOWN.contains(first) ? masked(tokens, syntax, cut) : null);
  }

  /** Stops after the first command, and where the database might read the rest in another way. */
  private static String masked(List<String> tokens, Set<Syntax> syntax, boolean cut) {
    StringBuilder text = new StringBuilder();
    boolean ended = false;
    String previous = "";
    for (String token : tokens) {
      if (isAmbiguous(token, previous, syntax) || (ended && !token.isBlank())) {
        return text + "…";
      }
      if (token.isBlank() || isComment(token)) {
        text.append(previous.isBlank() ? "" : " ");
        previous = " ";
        continue;
      }
      text.append(isLiteral(token, syntax) ? "?" : token);
      ended = token.equals(";");
      previous = token;
    }
    return text.toString().strip() + (cut ? "…" : "");
  }

  /** A setting decides what a backslash means, and of other databases we know only the standard. */
  private static boolean isAmbiguous(String token, String previous, Set<Syntax> syntax) {
    return token.contains("\\")
        || (!syntax.contains(Syntax.DOLLAR_QUOTES)
            && (token.startsWith("$")
                || (token.startsWith("/*") && token.indexOf("/*", 2) > 0)
                || token.equals("[")
                || (token.startsWith("'") && OWN_QUOTES.matcher(previous).matches())));
  }

  private static boolean isComment(String token) {
    return COMMENT.matcher(token).matches();
  }

  /** Only of PostgreSQL and H2 do we know that double quotes are never around a string. */
  private static boolean isLiteral(String token, Set<Syntax> syntax) {
    boolean known = syntax.contains(Syntax.DOLLAR_QUOTES);
    return switch (token.charAt(0)) {
      case '"' -> !known;
      case '`' -> false;
      case '$' -> token.length() > 1;
      default -> token.contains("'") || Character.isDigit(token.charAt(0));
    };
  }
}
