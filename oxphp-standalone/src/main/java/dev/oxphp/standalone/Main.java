package dev.oxphp.standalone;

import dev.oxphp.config.FileNames;
import dev.oxphp.config.InvalidSettingsException;
import dev.oxphp.config.ReleasePaths;
import dev.oxphp.config.Settings;
import dev.oxphp.config.SettingsReader;
import dev.oxphp.config.StandaloneSettings;
import dev.oxphp.engine.StartupException;
import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.runtime.JvmRestart;
import dev.oxphp.servlet.releases.ReleaseSource;
import dev.oxphp.standalone.cli.Commands;
import dev.oxphp.standalone.cli.PhpCommand;
import dev.oxphp.standalone.cli.SettingsFile;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.eclipse.microprofile.config.Config;
import org.jboss.weld.environment.se.Weld;

/** Runs a command. The default one serves until the JVM is told to end, and then drains. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    // Read once, when the first logger is made.
    System.setProperty("java.util.logging.manager", LastingLogManager.class.getName());
    System.setProperty("org.jboss.logging.provider", "jdk");
    boolean isPhp = arguments.length > 0 && arguments[0].equals(PhpCommand.NAME);
    // PHP gets its arguments as bytes.
    String paths = System.getProperty("user.dir") + (isPhp ? "" : String.join(" ", arguments));
    if (!FileNames.areUtf8() && paths.contains("\uFFFD")) {
      System.err.println(
          "The working directory or an argument has letters beyond ASCII: start Java with"
              + " LC_ALL=C.UTF-8");
      System.exit(1);
    }
    if (arguments.length == 0) {
      // The usual start does not wait for the parser.
      start();
      return;
    }
    int status = isPhp ? PhpCommand.run(arguments) : Commands.execute(Main::start, arguments);
    if (status != 0) {
      System.exit(status);
    }
  }

  private static void start() {
    JvmRestart restart = new JvmRestart();
    JsonLines.install(System.out);
    Hangups hangups = new Hangups();
    try {
      hangups.hold();
      Path here = Path.of("");
      Path named = ReleasePaths.nameOfWorkingDirectory(here.toAbsolutePath(), System.getenv("PWD"));
      SettingsFile file = SettingsFile.in(here);
      Config config = file.install();
      StandaloneSettings first = SettingsReader.forStandalone(config, named);
      tune(restart, first);
      serve(first, () -> nextRelease(first, file, config), hangups);
    } catch (InvalidSettingsException | StartupException | IOException e) {
      fail(String.valueOf(e.getMessage()));
    } catch (ServletException | RuntimeException | LinkageError e) {
      Logger.getLogger(Main.class.getName()).log(Level.SEVERE, "OxPHP can't start", e);
      System.exit(1);
    }
  }

  /** Returns only in a JVM that needs no more options. */
  private static void tune(JvmRestart restart, StandaloneSettings settings)
      throws StartupException, IOException {
    Runtime jvm = Runtime.getRuntime();
    List<String> given = ManagementFactory.getRuntimeMXBean().getInputArguments();
    List<String> options = JvmOptions.toAdd(given, jvm.availableProcessors(), jvm.maxMemory());
    if (!options.isEmpty()) {
      restart.with(options, settings.settings().application());
    }
  }

  private static Settings nextRelease(StandaloneSettings first, SettingsFile file, Config config)
      throws IOException, InvalidSettingsException {
    ReleasePaths paths = first.settings().application().release();
    Config next = SettingsFile.in(paths.nextBase()).inPlaceOf(file, config);
    return SettingsReader.forRelease(next, paths, first.effective());
  }

  private static void serve(StandaloneSettings settings, ReleaseSource releases, Hangups hangups)
      throws StartupException, IOException, ServletException {
    JsonLines.setLevel(settings.logLevel());
    Runnable destroyBeans = startBeans();
    WebServer server = new WebServer();
    Runnable stop =
        () -> {
          try {
            server.stop();
          } finally {
            // Only now, since the requests that drain may still call them.
            destroyBeans.run();
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(stop, "oxphp-shutdown"));
    Log.info("Listening", "url", server.start(settings, releases, hangups));
  }

  /** Returns what destroys them. Weld would be a third of the start of a server that has none. */
  private static Runnable startBeans() {
    if (Main.class.getResource("/META-INF/beans.xml") == null) {
      return () -> {};
    }
    // Weld's own hook would not wait for the drain, and announces itself in a line that is not
    // JSON.
    return new Weld().skipShutdownHook().initialize()::close;
  }

  private static void fail(String cause) {
    Log.error("OxPHP can't start. " + cause);
    System.exit(1);
  }
}
