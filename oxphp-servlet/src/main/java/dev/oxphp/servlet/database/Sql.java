package dev.oxphp.servlet.database;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A text that PHP wants to run, which may have several commands.
 *
 * @param text with a {@code ?} for each placeholder
 * @param placeholders for each of those, its {@code :name} or its position from 0
 * @param commands how each begins, such as {@code ROLLBACK TO A}: a few words in upper case
 * @param returning whether it has the word {@code RETURNING}
 * @param words which of {@code AUTOCOMMIT} and {@code GET_LOCK} it has
 */
record Sql(
    String text,
    List<String> placeholders,
    List<String> commands,
    boolean returning,
    Set<String> words) {
  private static final Pattern BEGINS =
      Pattern.compile(
          "BEGIN( (WORK|TRAN|TRANSACTION|ISOLATION|READ|NOT DEFERRABLE|DEFERRABLE)\\b.*)?"
              + "|START TRANSACTION.*|(COMMIT|END|ROLLBACK|ABORT).* AND CHAIN");
  private static final Pattern COMMITS =
      Pattern.compile("COMMIT\\b.*|END( WORK| TRANSACTION)?( AND .*)?|PREPARE TRANSACTION.*");
  private static final Pattern ROLLS_BACK =
      Pattern.compile("(ROLLBACK|ABORT)\\b(?!( WORK| TRANSACTION)? TO\\b).*");

  /** For a text that is sent as it was written, in which nothing is a placeholder. */
  Sql asWritten(String written) {
    return new Sql(written, List.of(), commands, returning, words);
  }

  Sql withText(String other) {
    return new Sql(other, placeholders, commands, returning, words);
  }

  boolean any(Pattern command) {
    return commands.stream().anyMatch(command.asMatchPredicate());
  }

  boolean all(Pattern command) {
    return commands.stream().allMatch(command.asMatchPredicate());
  }

  boolean beginsTransaction() {
    return any(BEGINS);
  }

  boolean controlsTransaction() {
    return any(BEGINS) || any(COMMITS) || any(ROLLS_BACK);
  }

  boolean startsWithCommit() {
    return !commands.isEmpty() && COMMITS.matcher(commands.get(0)).matches();
  }

  /** Whether no transaction is open once all its commands have run, though one was before. */
  boolean endsTransaction() {
    boolean ended = false;
    for (String command : commands) {
      if (BEGINS.matcher(command).matches()) {
        ended = false;
      } else if (COMMITS.matcher(command).matches() || ROLLS_BACK.matcher(command).matches()) {
        ended = true;
      }
    }
    return ended;
  }
}
