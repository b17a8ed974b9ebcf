package dev.oxphp.servlet.database;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the placeholders and the commands of a text, outside its quotes and comments. PDO's own
 * scanner can't do it: it runs before the database is known, and refuses a name that comes twice.
 * What is left open lasts to the end of the text, for the database to complain about.
 */
final class SqlScanner {
  /** What databases differ in. */
  enum Syntax {
    /** A backslash escapes in every string. */
    BACKSLASHES,
    /** It does in {@code E'…'}. */
    E_STRINGS,
    DOLLAR_QUOTES,
    BACKTICKS,
    NESTED_COMMENTS,
    SLASH_COMMENTS,
    /** {@code #} starts one, {@code --} only before a space, and one with {@code !} is run. */
    MYSQL_COMMENTS
  }

  private static final int WORDS_OF_A_COMMAND = 6;
  private static final Set<String> SOUGHT = Set.of("AUTOCOMMIT", "GET_LOCK");
  private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$([\\p{L}_][\\p{L}\\w]*)?\\$");
  private static final Pattern RUN_COMMENT = Pattern.compile("/\\*M?!\\d*");
  private static final Pattern NAME = Pattern.compile(":\\w+");
  private static final Pattern ROUTINE =
      Pattern.compile("CREATE .*\\b(FUNCTION|PROCEDURE|TRIGGER)\\b.*");

  private final String text;
  private final Set<Syntax> syntax;
  private final StringBuilder rewritten = new StringBuilder();
  private final List<String> placeholders = new ArrayList<>();
  private final List<String> commands = new ArrayList<>();
  private final List<String> words = new ArrayList<>();
  private final Set<String> found = new HashSet<>();
  private int copied;
  private boolean returning;

  /** Of BEGIN and END in a routine's body, whose semicolons end no command. */
  private int depth;

  private SqlScanner(String text, Set<Syntax> syntax) {
    this.text = text;
    this.syntax = syntax;
  }

  static Sql scan(String text, Set<Syntax> syntax) {
    SqlScanner scanner = new SqlScanner(text, syntax);
    for (int at = 0; at < text.length(); ) {
      at = scanner.token(at);
    }
    scanner.endCommand();
    return new Sql(
        scanner.copied == 0
            ? text
            : scanner.rewritten.append(text, scanner.copied, text.length()).toString(),
        scanner.placeholders,
        scanner.commands,
        scanner.returning,
        scanner.found);
  }

  /** The text in pieces: each is a quote, a comment, a word, a placeholder or a sign. */
  static List<String> tokens(String text, Set<Syntax> syntax) {
    SqlScanner scanner = new SqlScanner(text, syntax);
    List<String> tokens = new ArrayList<>();
    for (int at = 0; at < text.length(); ) {
      int end = Math.min(scanner.token(at), text.length());
      tokens.add(text.substring(at, end));
      at = end;
    }
    return tokens;
  }

  /** The text of each command, without the semicolons and comments between them. */
  static List<String> split(String text, Set<Syntax> syntax) {
    SqlScanner scanner = new SqlScanner(text, syntax);
    List<String> texts = new ArrayList<>();
    int start = -1;
    for (int at = 0; at < text.length(); at = scanner.token(at)) {
      if (text.charAt(at) == ';' && scanner.depth == 0) {
        if (start >= 0) {
          texts.add(text.substring(start, at));
        }
        start = -1;
      } else if (start < 0 && !scanner.startsBlank(at)) {
        start = at;
      }
    }
    if (start >= 0) {
      texts.add(text.substring(start));
    }
    return texts;
  }

  private boolean startsBlank(int at) {
    return Character.isWhitespace(text.charAt(at))
        || startsLineComment(at)
        || text.startsWith("/*", at);
  }

  /** Returns where the next one starts, as do the methods that this calls. */
  private int token(int at) {
    char first = text.charAt(at);
    if (first == '\'' || first == '"') {
      return quoted(at, syntax.contains(Syntax.BACKSLASHES));
    } else if (first == '`' && syntax.contains(Syntax.BACKTICKS)) {
      return quoted(at, false);
    } else if (first == '$' && syntax.contains(Syntax.DOLLAR_QUOTES)) {
      Matcher quote = DOLLAR_QUOTE.matcher(text).region(at, text.length());
      return quote.lookingAt() ? after(quote.group(), quote.end()) : at + 1;
    } else if (startsLineComment(at)) {
      return lineComment(at);
    } else if (text.startsWith("/*", at)) {
      return blockComment(at);
    } else if (isWordPart(first)) {
      return word(at);
    } else if (Character.isWhitespace(first)) {
      return at + 1;
    }
    if (text.startsWith("??", at) || text.startsWith("::", at)) {
      return at + 2;
    } else if (first == '?') {
      placeholders.add(Integer.toString(placeholders.size()));
    } else if (first == ':') {
      return name(at);
    } else if (first == ';' && depth == 0) {
      endCommand();
    } else if (first == '@' || first == '{' || (first == '#' && !words.isEmpty())) {
      note(String.valueOf(first));
    }
    return at + 1;
  }

  private boolean startsLineComment(int at) {
    if (syntax.contains(Syntax.MYSQL_COMMENTS)) {
      return text.charAt(at) == '#'
          || (text.startsWith("--", at) && (at + 2 == text.length() || text.charAt(at + 2) <= ' '));
    }
    return text.startsWith("--", at)
        || (text.startsWith("//", at) && syntax.contains(Syntax.SLASH_COMMENTS));
  }

  private static boolean isWordPart(char character) {
    return Character.isLetterOrDigit(character) || character == '_' || character == '$';
  }

  private int quoted(int start, boolean backslashes) {
    char quote = text.charAt(start);
    for (int at = start + 1; at < text.length(); at++) {
      char next = text.charAt(at);
      if (next == quote && (at + 1 == text.length() || text.charAt(at + 1) != quote)) {
        return at + 1;
      } else if (next == quote || (next == '\\' && backslashes)) {
        at++;
      }
    }
    return text.length();
  }

  private int after(String end, int from) {
    int found = text.indexOf(end, from);
    return found < 0 ? text.length() : found + end.length();
  }

  private int lineComment(int start) {
    int at = start;
    while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
      at++;
    }
    return at;
  }

  private int blockComment(int start) {
    Matcher run = RUN_COMMENT.matcher(text).region(start, text.length());
    if (syntax.contains(Syntax.MYSQL_COMMENTS) && run.lookingAt()) {
      return run.end();
    }
    int at = start + 2;
    for (int open = 1; open > 0 && at < text.length(); at++) {
      if (text.startsWith("*/", at)) {
        open--;
        at++;
      } else if (text.startsWith("/*", at) && syntax.contains(Syntax.NESTED_COMMENTS)) {
        open++;
        at++;
      }
    }
    return at;
  }

  /** As in PDO, the colon of {@code a[1:2]} starts no name. */
  private int name(int at) {
    Matcher name = NAME.matcher(text).region(at, text.length());
    if (!name.lookingAt() || (at > 0 && Character.isLetterOrDigit(text.charAt(at - 1)))) {
      return at + 1;
    }
    placeholders.add(name.group());
    rewritten.append(text, copied, at).append('?');
    copied = name.end();
    return copied;
  }

  private int word(int start) {
    int end = start;
    while (end < text.length() && isWordPart(text.charAt(end))) {
      end++;
    }
    String word = text.substring(start, end).toUpperCase(Locale.ROOT);
    if (word.equals("E") && text.startsWith("'", end) && syntax.contains(Syntax.E_STRINGS)) {
      return quoted(end, true);
    }
    if (word.equals("BEGIN") && ROUTINE.matcher(String.join(" ", words)).matches()) {
      depth++;
    } else if (depth > 0 && (word.equals("CASE") || word.equals("END"))) {
      depth += word.equals("CASE") ? 1 : -1;
    }
    returning |= word.equals("RETURNING");
    if (SOUGHT.contains(word)) {
      found.add(word);
    }
    note(word);
    return end;
  }

  private void note(String word) {
    if (words.size() < WORDS_OF_A_COMMAND) {
      words.add(word);
    }
  }

  private void endCommand() {
    if (!words.isEmpty()) {
      commands.add(String.join(" ", words));
      words.clear();
    }
  }
}
