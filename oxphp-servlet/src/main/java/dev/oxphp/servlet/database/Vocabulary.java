package dev.oxphp.servlet.database;

import java.util.HashSet;
import java.util.Set;

/**
 * Collects the words of a text from its tokens, in upper case. A word before a parenthesis is also
 * there as a call, such as {@code COUNT(}, unless it is the table of an {@code INTO}.
 */
final class Vocabulary {
  /** A call by a quoted or qualified name, or anything in a text with too many words. */
  static final String UNKNOWN_CALL = ".(";

  private static final int MAX_WORDS = 2000;
  private static final String NONE = "";
  private static final String UNKNOWN = ".";

  final Set<String> words = new HashSet<>();

  /** What the last token named, and the word before that name. */
  private String name = NONE;

  private String before = NONE;
  private boolean afterDot;

  void word(String word) {
    if (!word.chars().allMatch(Character::isDigit)) {
      add(word);
    }
    name(word);
  }

  void quoted() {
    name(UNKNOWN);
  }

  /** Any other character but white space. {@code @} and {@code #} count as words. */
  void sign(char sign) {
    if (sign == '(' && !name.isEmpty() && !before.equals("INTO")) {
      add(name + "(");
    } else if (sign == '@' || sign == '#') {
      add(String.valueOf(sign));
    }
    afterDot = sign == '.';
    if (!afterDot) {
      name = before = NONE;
    }
  }

  private void name(String next) {
    if (!afterDot) {
      before = name;
    }
    name = afterDot ? UNKNOWN : next;
    afterDot = false;
  }

  private void add(String word) {
    words.add(words.size() < MAX_WORDS ? word : UNKNOWN_CALL);
  }
}
