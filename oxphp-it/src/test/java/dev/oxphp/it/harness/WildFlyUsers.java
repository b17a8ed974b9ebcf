package dev.oxphp.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;

/**
 * The application users of WildFly: {@code user0} to {@code user99}, whose password is their name.
 * All have the role {@code member}, and those with an even number also {@code even}.
 */
final class WildFlyUsers {
  private WildFlyUsers() {}

  static void write(Path configuration) {
    MessageDigest md5 = Workspace.unchecked(() -> MessageDigest.getInstance("MD5"));
    StringBuilder users = new StringBuilder("#$REALM_NAME=ApplicationRealm$\n");
    StringBuilder roles = new StringBuilder();
    for (int number = 0; number < 100; number++) {
      String name = "user" + number;
      byte[] hash = md5.digest((name + ":ApplicationRealm:" + name).getBytes(UTF_8));
      users.append(name + "=" + HexFormat.of().formatHex(hash) + "\n");
      roles.append(name + (number % 2 == 0 ? "=member,even\n" : "=member\n"));
    }
    Workspace.write(configuration.resolve("application-users.properties"), users.toString());
    Workspace.write(configuration.resolve("application-roles.properties"), roles.toString());
  }
}
