package dev.oxphp.engine.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/**
 * The native libraries that this jar carries. They are unpacked into a folder named after their
 * content, so that a redeployed WAR loads the very files that the process already has.
 */
final class RuntimeFiles {
  private static final Set<PosixFilePermission> PRIVATE =
      PosixFilePermissions.fromString("rwx------");

  private final List<String> names;
  private final String hash;

  RuntimeFiles() throws IOException {
    try (InputStream index = open("index")) {
      names = new String(index.readAllBytes(), UTF_8).lines().toList();
    }
    MessageDigest digest = sha256();
    for (String name : names) {
      try (InputStream content = open(name)) {
        content.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
      }
    }
    hash = shortHex(digest);
  }

  String hash() {
    return hash;
  }

  /** Returns the folder that holds the libraries. */
  Path unpack(Path temporary) throws IOException {
    Path folder = privateFolder(temporary).resolve(hash);
    for (String name : names) {
      Path file = folder.resolve(name);
      if (!Files.exists(file)) {
        // Another JVM may be doing the same, and must never see half a file.
        Path partial = Files.createTempFile(Files.createDirectories(file.getParent()), "", ".part");
        try (InputStream content = open(name)) {
          Files.copy(content, partial, REPLACE_EXISTING);
          Files.move(partial, file, ATOMIC_MOVE);
        } finally {
          Files.deleteIfExists(partial);
        }
      }
    }
    return folder;
  }

  /** Whoever can write here chooses the code that this JVM runs. */
  private static Path privateFolder(Path temporary) throws IOException {
    Object user = Files.getAttribute(Path.of("/proc/self"), "unix:uid");
    Path folder = temporary.resolve("oxphp-" + user);
    Files.createDirectories(temporary);
    Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(PRIVATE));
    if (!Files.getAttribute(folder, "unix:uid", NOFOLLOW_LINKS).equals(user)
        || !Files.getPosixFilePermissions(folder, NOFOLLOW_LINKS).equals(PRIVATE)) {
      throw new IOException(folder + " must belong to this user alone (mode 700); remove it");
    }
    return folder;
  }

  private static InputStream open(String name) throws IOException {
    InputStream content = RuntimeFiles.class.getResourceAsStream("native/" + name);
    if (content == null) {
      throw new FileNotFoundException("the engine's jar lacks its native " + name);
    }
    return content;
  }

  static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }

  static String shortHex(MessageDigest digest) {
    return HexFormat.of().formatHex(digest.digest(), 0, 10);
  }
}
