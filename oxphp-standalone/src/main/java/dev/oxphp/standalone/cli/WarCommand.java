package dev.oxphp.standalone.cli;

import dev.oxphp.config.Application;
import dev.oxphp.config.InvalidSettingsException;
import dev.oxphp.config.Settings;
import dev.oxphp.config.SettingsReader;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "war",
    description = "Pack a PHP project, with PHP itself, as a WAR for WildFly, Tomcat or Jetty.",
    footer = {"", "The WAR's settings are those of APP_DIR/microprofile-config.properties."})
@SuppressWarnings("NullAway.Init")
final class WarCommand implements Callable<Integer> {
  @Parameters(paramLabel = "APP_DIR", description = "The project. It becomes WEB-INF/php.")
  private Path project;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FILE",
      description = "The WAR to write. Its name becomes the context path.")
  private Path output;

  @Option(
      names = "--no-check",
      description = "Skip the check of the settings, for those that only the server can satisfy.")
  private boolean unchecked;

  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws IOException, URISyntaxException {
    if (!Files.isDirectory(project)) {
      throw new IOException(project + " is not a folder: APP_DIR must be the PHP project's");
    }
    OutputFile.check(output, ".war");
    CommandLine command = spec.commandLine();
    Path folder = project.toRealPath();
    Path jar = Path.of(getClass().getProtectionDomain().getCodeSource().getLocation().toURI());
    // This machine's environment is not the server's, so only the file counts.
    Config config = SettingsFile.in(folder).alone();
    List<Path> needed = unchecked ? List.of() : check(config, folder);
    ProjectFiles.Contents contents =
        ProjectFiles.list(
            folder,
            SettingsReader.documentRootOfWar(config, folder),
            SettingsReader.cachesOf(config),
            text -> command.getErr().println("Left out " + text));
    Map<String, Path> entries = contents.entries();
    for (Path path : needed) {
      if (!path.startsWith(folder) && !isAmong(path, entries.values())) {
        command.getErr().println("Not in the WAR, so the server must have it: " + path);
      }
    }
    // Earlier results and the tool itself often lie in the project.
    entries.values().removeAll(Set.of(realPath(output), jar.toRealPath()));
    WarFile.write(output, entries, contents.links(), jar);
    command.getOut().printf("Wrote %s (%d MiB)%n", output, Files.size(output) >> 20);
    return 0;
  }

  /** Returns the files and folders that the settings name. */
  private List<Path> check(Config config, Path folder) throws IOException {
    try {
      Settings settings = SettingsReader.forWar(config, folder);
      Application app = settings.application();
      return Stream.concat(
              Stream.of(
                  app.documentRoot(), app.entryFile(), app.iniFile(), settings.async().bootstrap()),
              settings.jobs().stream().map(job -> job.command().script()))
          .filter(Objects::nonNull)
          .toList();
    } catch (InvalidSettingsException e) {
      throw new IOException(
          e.getMessage()
              + "\nCorrect "
              + project.resolve(SettingsFile.NAME)
              + ", or add --no-check if the server supplies what is missing",
          e);
    }
  }

  private static boolean isAmong(Path real, Collection<Path> files) throws IOException {
    for (Path file : files) {
      if (Files.isSameFile(file, real)) {
        return true;
      }
    }
    return false;
  }

  private static Path realPath(Path file) throws IOException {
    return Files.exists(file) ? file.toRealPath() : file;
  }
}
