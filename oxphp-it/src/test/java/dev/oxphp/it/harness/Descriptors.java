package dev.oxphp.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;

/** Elements of a web.xml, for the users that every container of the harness has. */
public final class Descriptors {
  public static final String LOGIN =
      login("<auth-method>BASIC</auth-method><realm-name>ApplicationRealm</realm-name>");

  private Descriptors() {}

  public static String login(String config) {
    return "<login-config>%s</login-config><security-role><role-name>even</role-name></security-role>"
        .formatted(config);
  }

  /** Lets only user2 in. */
  public static String closed(String pattern) {
    return constraint(pattern, role("even"));
  }

  public static String constraint(String pattern, String demands) {
    return """
        <security-constraint>
          <web-resource-collection>
            <web-resource-name>%s</web-resource-name>
            <url-pattern>%<s</url-pattern>
          </web-resource-collection>
          %s
        </security-constraint>"""
        .formatted(pattern, demands);
  }

  public static String role(String name) {
    return "<auth-constraint><role-name>" + name + "</role-name></auth-constraint>";
  }

  /** The value of an Authorization header. */
  public static String basic(String user) {
    return "Basic " + Base64.getEncoder().encodeToString((user + ":" + user).getBytes(UTF_8));
  }
}
