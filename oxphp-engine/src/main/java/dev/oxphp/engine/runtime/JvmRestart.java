package dev.oxphp.engine.runtime;

import dev.oxphp.config.Application;
import dev.oxphp.engine.StartupException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Starts this JVM's command again in the same process, with more options: a jar can't name any.
 * Make it before any file is opened.
 */
public final class JvmRestart {
  private final ProcessImage image = new ProcessImage();

  /** Returns only by throwing. */
  public void with(List<String> options, Application application)
      throws StartupException, IOException {
    List<byte[]> arguments = new ArrayList<>(ProcessImage.commandLine());
    arguments.addAll(1, options.stream().map(NativeMemory::cString).toList());
    image.replace(
        Libc.load(RuntimeFolder.unpackIn(RuntimeFolder.wantedBy(application)).sapi()),
        Path.of(System.getProperty("java.home"), "bin", "java"),
        arguments);
  }
}
