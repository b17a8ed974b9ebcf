package dev.oxphp.engine.runtime;

import dev.oxphp.config.Application;
import dev.oxphp.engine.StartupException;
import dev.oxphp.engine.log.Log;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;

/**
 * The one PHP of this JVM. It starts with the first deployment and stays until the JVM ends.
 *
 * <p>Each deployment has its own copy of this class, so what they must agree on is kept in system
 * properties, and their lock is an interned string.
 */
public final class PhpRuntime {
  private static final String RUNTIME = "dev.oxphp.started.runtime";
  private static final String PARENT = "dev.oxphp.started.folder";
  private static final String INI = "dev.oxphp.started.ini";
  private static final String FAILURE = "dev.oxphp.started.failure";

  private final NativeLibrary library;

  private PhpRuntime(NativeLibrary library) {
    this.library = library;
  }

  /** Starts PHP, or joins the one that runs if it is the same. */
  public static PhpRuntime start(Application application) throws StartupException {
    try {
      synchronized (RUNTIME) {
        return start(RuntimeFiles.php(), RuntimeFiles.sapi(), application);
      }
    } catch (IOException e) {
      throw new StartupException("Can't prepare the PHP runtime: " + e, e);
    }
  }

  private static PhpRuntime start(RuntimeFiles php, RuntimeFiles sapi, Application application)
      throws IOException, StartupException {
    if (System.getProperty(FAILURE) != null) {
      throw new StartupException(System.getProperty(FAILURE));
    }
    String build = php.hash() + "-" + sapi.hash();
    PhpIni ini = new PhpIni(application);
    requireSame(
        RUNTIME,
        build,
        "This JVM already runs a different build of the PHP runtime. Use one build of OxPHP for all"
            + " applications, and restart the server to change it");
    requireSame(
        INI,
        ini.fingerprint(),
        "This JVM already runs PHP with a different php.ini. Give all applications the same"
            + " PHP_INI_FILE and PHP_INI_SCAN_DIR, and restart the server to change them");
    // The same files in another folder would be a second PHP.
    String wanted =
        Objects.toString(application.runtimeFolder(), System.getProperty("java.io.tmpdir"));
    Path parent = Path.of(System.getProperty(PARENT, wanted)).toAbsolutePath();
    Path home = RuntimeFolder.in(parent);
    Path folder = php.unpack(home);
    NativeLibrary library = NativeLibrary.load(folder, sapi.unpack(home));
    if (System.getProperty(RUNTIME) == null) {
      System.setProperty(RUNTIME, build);
      System.setProperty(PARENT, parent.toString());
      System.setProperty(INI, ini.fingerprint());
      startPhp(library, ini.frame(folder));
    }
    library.oxphp.oxphp_deployment_begins();
    return new PhpRuntime(library);
  }

  private static void requireSame(String property, String ours, String otherwise)
      throws StartupException {
    if (!System.getProperty(property, ours).equals(ours)) {
      throw new StartupException(otherwise);
    }
  }

  private static void startPhp(NativeLibrary library, byte[] frame) throws StartupException {
    boolean started = library.oxphp.oxphp_start(frame, frame.length);
    String messages = library.oxphp.oxphp_startup_messages().strip();
    if (!started) {
      String failure =
          "PHP could not start: "
              + messages.replace('\n', ' ')
              + ". Correct php.ini and restart the server, since PHP starts only once in a JVM";
      System.setProperty(FAILURE, failure);
      throw new StartupException(failure);
    }
    messages.lines().filter(line -> !line.isBlank()).forEach(Log::warn);
  }

  public PhpBuild build() {
    NativeLibrary.Oxphp php = library.oxphp;
    return new PhpBuild(php.oxphp_php_version(), php.oxphp_opcache_is_on(), php.oxphp_jit_is_on());
  }

  /** A coroutine for the calling thread, which must never have had one. */
  public Coroutine newCoroutine() {
    return new Coroutine(library.oxphp);
  }

  public Poller newPoller() {
    return new Poller(library.libc);
  }

  /** A number that changes when OPcache needs all workers to leave, so that it can restart. */
  public int opcacheRound() {
    return library.oxphp.oxphp_opcache_round();
  }
}
