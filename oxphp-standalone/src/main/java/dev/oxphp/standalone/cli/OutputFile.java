package dev.oxphp.standalone.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The file that a command's {@code -o} names. */
final class OutputFile {
  private OutputFile() {}

  /** Refuses a wrong name before the command does any work. */
  static void check(Path output, String extension) throws IOException {
    if (!output.toString().endsWith(extension) || Files.isDirectory(output)) {
      throw new IOException(output + " must be a file whose name ends in " + extension);
    }
    if (!Files.isDirectory(output.toAbsolutePath().resolveSibling(""))) {
      throw new IOException("Can't write " + output + ": its folder does not exist");
    }
  }
}
