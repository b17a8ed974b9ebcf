package dev.oxphp.servlet.storage;

import java.io.IOException;

/** Another deployment has the lasting folder. */
public final class FolderInUseException extends IOException {
  private static final long serialVersionUID = 1L;

  FolderInUseException(String message) {
    super(message);
  }
}
