package dev.oxphp.engine.runtime;

import dev.oxphp.engine.StartupException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import jnr.ffi.LibraryLoader;
import jnr.ffi.LibraryOption;
import jnr.ffi.annotations.In;

/** Everything that Java calls in C. Addresses are plain longs; only 64-bit Linux is supported. */
final class NativeLibrary {
  private static final int RTLD_NOW = 0x2;
  private static final int RTLD_GLOBAL = 0x100;
  private static final int RTLD_NODELETE = 0x1000;

  /** liboxphp.so; the C source says which thread may call each function. */
  public interface Oxphp {
    boolean oxphp_start(@In byte[] frame, int length);

    String oxphp_startup_messages();

    int oxphp_opcache_round();

    long oxphp_create();

    long oxphp_buffers(long coroutine);

    int oxphp_resume(long coroutine, int commandBytes);

    void oxphp_interrupt(long coroutine);

    void oxphp_destroy(long coroutine);
  }

  /** The C library. */
  public interface Libc {
    long dlopen(@In byte[] path, int flags);

    long dlsym(long library, String name);

    int dlclose(long library);

    String dlerror();

    int eventfd(int count, int flags);

    int eventfd_read(int descriptor, long[] count);

    int eventfd_write(int descriptor, long count);

    int ppoll(ByteBuffer descriptors, long count, @In long[] timeout, long signals);

    int close(int descriptor);
  }

  final Oxphp oxphp;
  final Libc libc;

  private NativeLibrary(Oxphp oxphp, Libc libc) {
    this.oxphp = oxphp;
    this.libc = libc;
  }

  static NativeLibrary load(Path folder) throws StartupException {
    try {
      Libc libc = bind(Libc.class, "libc.so.6");
      Path php = folder.resolve("libphp.so");
      // Privately at first: the symbols of a PHP that is refused must not stay in the process.
      long probe = open(libc, php, RTLD_NOW);
      if (libc.dlsym(probe, "tsrm_startup") == 0) {
        libc.dlclose(probe);
        throw new StartupException(
            php
                + " is not thread-safe. Build with a PHP made with --enable-zts, as bin/build-php's");
      }
      // OPcache, other extensions and our SAPI find PHP's symbols in the global scope.
      open(libc, php, RTLD_NOW | RTLD_GLOBAL | RTLD_NODELETE);
      Path sapi = folder.resolve("liboxphp.so");
      open(libc, sapi, RTLD_NOW);
      return new NativeLibrary(bind(Oxphp.class, sapi.toString()), libc);
    } catch (LinkageError e) {
      throw new StartupException(
          "Java can't call native code here: " + e + ". OxPHP needs 64-bit Linux with glibc", e);
    }
  }

  private static <T> T bind(Class<T> functions, String library) {
    return LibraryLoader.create(functions)
        .option(LibraryOption.IgnoreError, true)
        .failImmediately()
        .load(library);
  }

  private static long open(Libc libc, Path file, int flags) throws StartupException {
    byte[] path = (file + "\0").getBytes(StandardCharsets.UTF_8);
    long handle = libc.dlopen(path, flags);
    if (handle == 0) {
      // To read its first C string the JVM looks symbols up, and that frees the message.
      libc.dlerror();
      libc.dlopen(path, flags);
      String reason = libc.dlerror();
      throw new StartupException(
          "Can't load "
              + file.getFileName()
              + ": "
              + reason
              + ". Install the library that is missing, or build OxPHP on this kind of system");
    }
    return handle;
  }
}
