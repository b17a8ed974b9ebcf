package dev.oxphp.config;

import java.util.List;

/** Every mistake in the settings, one a line, each with its name, value, source and fix. */
public final class InvalidSettingsException extends Exception {
  private static final long serialVersionUID = 1L;

  InvalidSettingsException(List<String> mistakes) {
    super("Invalid settings:\n  " + String.join("\n  ", mistakes));
  }
}
