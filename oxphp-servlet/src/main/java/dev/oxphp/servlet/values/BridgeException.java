package dev.oxphp.servlet.values;

import dev.oxphp.servlet.values.Wire.Status;

/** Why PHP doesn't get what it asked for, in words for its programmer. */
public final class BridgeException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public final Status status;

  public BridgeException(Status status, String message) {
    super(message, null, false, false);
    this.status = status;
  }
}
