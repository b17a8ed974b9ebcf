package dev.oxphp.engine.runtime;

import dev.oxphp.engine.StartupException;
import java.nio.file.Path;
import jnr.ffi.annotations.In;
import jnr.ffi.annotations.Out;

/** PHP and our SAPI, loaded into the JVM. {@code launcher.c} does the same for a process. */
final class NativeLibrary {
  private static final int RTLD_NOW = 0x2;
  private static final int RTLD_GLOBAL = 0x100;
  private static final int RTLD_NODELETE = 0x1000;

  /** liboxphp.so; the C source says which thread may call each function. */
  public interface Oxphp {
    boolean oxphp_start(@In byte[] frame, int length);

    String oxphp_startup_messages();

    void oxphp_deployment_begins();

    String oxphp_php_version();

    boolean oxphp_opcache_is_on();

    boolean oxphp_jit_is_on();

    boolean oxphp_preloads();

    int oxphp_opcache_round();

    long oxphp_create(int wakeDescriptor);

    long oxphp_buffers(long worker);

    int oxphp_resume(long worker, int commandBytes);

    void oxphp_interrupt(long worker);

    int oxphp_read_stack(long worker, int slot, @Out byte[] text);

    void oxphp_destroy(long worker);
  }

  private NativeLibrary() {}

  /**
   * Only libphp and liboxphp enter the global scope. The libraries under them have names and a
   * scope of their own, so the JVM and its JNI code never get them.
   */
  static Oxphp load(Libc libc, Path phpFolder, Path sapiFolder) throws StartupException {
    // A process can't have two C++ runtimes. Ours is for a host on which this finds none.
    libc.call.dlopen(NativeMemory.cString("libstdc++.so.6"), RTLD_NOW);
    // Privately at first: the symbols of a PHP that is refused must not stay in the process.
    long scope = open(libc, phpFolder.resolve("php-scope.so"), RTLD_NOW);
    Path php = phpFolder.resolve("libphp.so");
    if (libc.call.dlsym(scope, "tsrm_startup") == 0) {
      libc.call.dlclose(scope);
      throw new StartupException(
          php
              + " is not thread-safe, so it can't run under WORKER_ISOLATION=thread. Use process,"
              + " or build without OXPHP_TUNED, on a PHP made with --enable-zts");
    }
    // OPcache, other extensions and our SAPI find PHP's symbols in the global scope.
    open(libc, php, RTLD_NOW | RTLD_GLOBAL | RTLD_NODELETE);
    open(libc, sapiFolder.resolve("sapi-scope.so"), RTLD_NOW);
    return Libc.bind(Oxphp.class, sapiFolder.resolve("liboxphp.so").toString());
  }

  private static long open(Libc libc, Path file, int flags) throws StartupException {
    byte[] path = NativeMemory.cString(file.toString());
    long handle = libc.call.dlopen(path, flags);
    if (handle == 0) {
      // To read its first C string the JVM looks symbols up, and that frees the message.
      libc.call.dlerror();
      libc.call.dlopen(path, flags);
      String reason = libc.call.dlerror();
      throw new StartupException(
          "Can't load PHP: "
              + reason
              + ". OxPHP needs the processor type of the system that built it, and a glibc at"
              + " least as new; else build it on this kind of system");
    }
    return handle;
  }
}
