package dev.oxphp.engine.runtime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.oxphp.engine.StartupException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Replaces this JVM with another program, which gets its process id and its caller's files. */
final class ProcessImage {
  private static final int F_SETFD = 2;
  private static final int FD_CLOEXEC = 1;
  private static final int SIG_SETMASK = 2;
  private static final int SIGSET_BYTES = 128;
  private static final File DESCRIPTORS = new File("/proc/self/fd");

  /** Those that the caller gave the JVM, as a shell does for {@code <(command)}. */
  private final Set<Descriptor> inherited = new HashSet<>();

  /** The JVM's threads open files for a moment, so a number alone may later be another's. */
  private record Descriptor(int number, Object file) {}

  /** Make it first of all, while the JVM has opened only its modules and its class path. */
  ProcessImage() {
    List<Object> own =
        Stream.concat(
                Stream.of(System.getProperty("java.home") + "/lib/modules"),
                Stream.of(System.getProperty("java.class.path").split(":", -1)))
            .flatMap(name -> identity(new File(name)).stream())
            .toList();
    descriptors().filter(open -> !own.contains(open.file())).forEach(inherited::add);
  }

  /** The JVM's command line as C strings. Those that it gave {@code main} have lost bytes. */
  static List<byte[]> commandLine() throws IOException {
    String line = Files.readString(Path.of("/proc/self/cmdline"), ISO_8859_1);
    return Stream.of(line.substring(0, line.length() - 1).split("\0", -1))
        .map(word -> (word + "\0").getBytes(ISO_8859_1))
        .toList();
  }

  /** Returns only by throwing. */
  void replace(Libc libc, Path program, List<byte[]> arguments) throws StartupException {
    // The JVM would remove this at its exit. With it, jcmd takes any program for a JVM.
    libc.call.unlink(
        NativeMemory.cString(
            "/tmp/hsperfdata_%s/%s"
                .formatted(System.getProperty("user.name"), ProcessHandle.current().pid())));
    descriptors()
        .filter(open -> !inherited.contains(open))
        .forEach(open -> libc.call.fcntl(open.number(), F_SETFD, FD_CLOEXEC));
    libc.call.pthread_sigmask(SIG_SETMASK, new byte[SIGSET_BYTES], 0);
    libc.call.execv(NativeMemory.cString(program.toString()), NativeMemory.cStrings(arguments));
    throw libc.refusal("to run " + program, libc.errno());
  }

  private static Stream<Descriptor> descriptors() {
    return Stream.of(Objects.requireNonNullElse(DESCRIPTORS.listFiles(), new File[0]))
        .flatMap(
            link ->
                identity(link).stream()
                    .map(file -> new Descriptor(Integer.parseInt(link.getName()), file)));
  }

  private static Optional<Object> identity(File file) {
    try {
      return Optional.of(Files.getAttribute(file.toPath(), "fileKey"));
    } catch (IOException | InvalidPathException missing) {
      return Optional.empty();
    }
  }
}
