package dev.oxphp.engine.exchange;

/** One header line. Each character of the value is one byte on the wire. */
public record Header(String name, String value) {
  private static final String NAME_PUNCTUATION = "-!#$%&'*+.^_`|~";

  /** Whether the text is what HTTP calls a token. */
  public static boolean isName(String text) {
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      if (letter >= 128
          || !(Character.isLetterOrDigit(letter) || NAME_PUNCTUATION.indexOf(letter) >= 0)) {
        return false;
      }
    }
    return !text.isEmpty();
  }
}
