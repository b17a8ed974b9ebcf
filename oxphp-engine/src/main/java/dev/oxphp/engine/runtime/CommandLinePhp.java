package dev.oxphp.engine.runtime;

import dev.oxphp.config.Application;
import dev.oxphp.engine.StartupException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Turns this process into PHP's command line. No JVM stays between PHP and its caller, so the
 * terminal, signals and the exit status are PHP's own. Make it before any file is opened.
 */
public final class CommandLinePhp {
  private final ProcessImage image = new ProcessImage();

  /**
   * Returns only by throwing.
   *
   * @param words the command's name and PHP's arguments, with which the JVM's command line ends
   */
  public void replaceJvm(Application application, List<String> words)
      throws StartupException, IOException {
    RuntimeFolder.Unpacked folders = RuntimeFolder.unpackIn(RuntimeFolder.wantedBy(application));
    Path program = PhpProgram.toRun(folders, new PhpIni(application));
    List<byte[]> arguments = new ArrayList<>(asTyped(words));
    arguments.set(0, NativeMemory.cString(program.toString()));
    image.replace(Libc.load(folders.sapi()), program, arguments);
  }

  /** Only the arguments from an @-file are not on the command line. */
  private static List<byte[]> asTyped(List<String> words) throws IOException {
    List<byte[]> all = ProcessImage.commandLine();
    int first = all.size() - words.size();
    return first > 0 && Arrays.equals(all.get(first), NativeMemory.cString(words.get(0)))
        ? all.subList(first, all.size())
        : words.stream().map(NativeMemory::cString).toList();
  }
}
